# make           install what is missing, and build build/bin/warpcc
# make demo      compile and run examples/axpy.cu
# make test      run the linters and all tests
# make lint      run the linters alone
# make optimize  make that compiler faster by a profile; takes minutes and 14 GB
# make package   write a wheel and a tarball into build/dist
# make sanitize  run the tests with a compiler built under AddressSanitizer and UBSan
# make sanitize-runtime  run the CPU runtime's tests under those two, and under ThreadSanitizer
# make fuzz      run each fuzzer for FUZZ_SECONDS
.PHONY: all demo test lint optimize package sanitize sanitize-runtime fuzz sanitized-build test-tools
.NOTPARALLEL:

all:
	@scripts/install-packages.sh
	@scripts/configure.sh
	ninja -C build
	@# The first question reads the toolkit's headers, and later ones are quick.
	@build/bin/warpcc doc >/dev/null

demo: all
	build/bin/warpcc run examples/axpy.cu

# What test-tools installs, by its names in test/lit.cfg.py. Other systems may set it to less.
REQUIRED_FEATURES ?= ccache,clangd-22,cmake,distccd,meson,mpicxx,nvdisasm,nvim,package-tools,system-cmake,system-g++

# The tests run even if a linter objects, so that one run shows everything.
test: test-tools all
	ninja -C build unit-tests
	@scripts/lint.py; lint=$$?; test/run.py --param require=$(REQUIRED_FEATURES) && exit $$lint

lint: test-tools all
	@scripts/lint.py

optimize: all
	@scripts/install-packages.sh --optimize
	@scripts/optimize.sh

package: all build/python-tools
	@scripts/package.sh

sanitize: sanitized-build
	test/run.py --param build=build/sanitize

sanitize-runtime: test-tools all
	scripts/sanitize-cpu-runtime.sh address,undefined
	scripts/sanitize-cpu-runtime.sh thread

FUZZ_SECONDS = 60
fuzz: sanitized-build
	scripts/fuzz.sh build/sanitize $(FUZZ_SECONDS)

sanitized-build: test-tools
	@scripts/configure.sh build/sanitize -DWARPCC_SANITIZE=ON -DCMAKE_C_COMPILER=clang-22 \
	  -DCMAKE_CXX_COMPILER=clang++-22
	ninja -C build/sanitize all unit-tests fuzzers

test-tools:
	@scripts/install-packages.sh --tests
	@$(MAKE) -s build/python-tools

build/python-tools: scripts/python-tools.txt
	python3 -m venv build/venv
	build/venv/bin/pip install -q --disable-pip-version-check -r $<
	@touch $@
