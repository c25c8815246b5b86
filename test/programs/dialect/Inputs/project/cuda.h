// A project header that happens to have the name of one in the toolkit.
#pragma once

#define PROJECT_ANSWER 4
