project('squares', 'cpp', 'cuda')
add_project_arguments('-rdc=true', language: 'cuda')
add_project_arguments('-DGREETING="sum of squares"', language: 'cpp')
executable('squares', 'main.cpp', 'kernel.cu', 'square.cu', include_directories: 'include')
