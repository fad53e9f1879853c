# Every target sets up what it needs in .venv. Bring Python 3.11 or later and a C++20 compiler.
PYTHON ?= python3
# What the wheel is built from: this folder, or a source distribution.
SOURCE ?= .

BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python .venv
BUILD := $(BIN)/uv build --python .venv --no-build-isolation
CPP_FILES = $(shell find cpp/analogon cpp/bindings tests examples benchmarks -name '*.[ch]pp')
export PATH := $(CURDIR)/$(BIN):$(PATH)
# uv leaves modules uncompiled. Without a cache, each process would compile SciPy's again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test install tools format lint tidy sanitize races sdist wheel-check old-cpu arm
.PHONY: cross cross-macos cross-windows wine

demo: install
	$(BIN)/analogon forecast examples/co2.csv --horizon 12

test: CORE_TESTS := ON
test: .venv/test-tools install
	build/release/core_tests
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal --quiet

# Builds a wheel and installs it in .venv. build/release is kept, so only changes are compiled.
CORE_TESTS := OFF
install: .venv/build-tools
	$(BUILD) --wheel --clear --out-dir build/wheel -C "build-dir=$(CURDIR)/build/release" \
	  -C cmake.define.ANALOGON_TESTS=$(CORE_TESTS) "$(SOURCE)"
	$(INSTALL) --reinstall --no-deps build/wheel/*.whl

# Set-up

tools: .venv/test-tools .venv/lint-tools

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or \
	  sys.exit("analogon needs Python 3.11 or later. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/build-tools: pyproject.toml | $(BIN)/uv
	$(INSTALL) -r pyproject.toml --extra cli --group build
	@touch $@

.venv/test-tools: .venv/build-tools
	$(INSTALL) -r pyproject.toml --all-extras --group test
	@touch $@

.venv/lint-tools: .venv/build-tools
	$(INSTALL) --group lint
	@touch $@

.venv/cross-tools: .venv/build-tools
	$(INSTALL) --group cross
	@touch $@

# Static checks

format: .venv/lint-tools
	@$(BIN)/clang-format -i $(CPP_FILES)
	$(BIN)/ruff format

lint: tools
	@$(BIN)/clang-format --dry-run -Werror $(CPP_FILES)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# Configures the C++ example in build/TARGET. It takes in the core as any user's project would.
CONFIGURE = $(BIN)/cmake -S examples/cpp -B build/$@ -G Ninja --log-level=WARNING -DANALOGON_TESTS=ON

# Reads each folder as one unit, and the vector loops in their narrowest and widest forms.
tidy: .venv/lint-tools
	rm -rf build/$@
	$(CONFIGURE) -DANALOGON_PYTHON=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
	  -Dpybind11_DIR="$$($(BIN)/python -m pybind11 --cmakedir)" \
	  -DPython_EXECUTABLE="$(CURDIR)/$(BIN)/python"
	find build/$@ -name 'unity_*.cxx' -not -path '*_avx2.dir/*' > build/$@/units
	ls tests/cpp/main.cpp benchmarks/*.cpp examples/cpp/*.cpp >> build/$@/units
	xargs -n 1 -P "$$(getconf _NPROCESSORS_ONLN)" $(BIN)/clang-tidy --quiet -p build/$@ \
	  --extra-arg=-Wno-unknown-warning-option < build/$@/units

# The core's tests, with each instruction set that the processor has, and the C++ example

# Eigen's own AVX-512 product kernel would take a third of this build's time.
PLAIN_PRODUCT := -DEIGEN_USE_AVX512_GEMM_KERNELS=0
sanitize: FLAGS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
races: FLAGS := -fsanitize=thread
sanitize races: .venv/build-tools
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O0 -g1 -D_GLIBCXX_ASSERTIONS $(PLAIN_PRODUCT) $(FLAGS)"
	$(BIN)/cmake --build build/$@ -- --quiet
	build/$@/analogon/core_tests
	build/$@/combine

# On Debian, this needs g++-aarch64-linux-gnu and qemu-user.
arm: .venv/build-tools
	$(CONFIGURE) -DCMAKE_BUILD_TYPE=Release -DCMAKE_SYSTEM_NAME=Linux \
	  -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++
	$(BIN)/cmake --build build/$@ -- --quiet
	qemu-aarch64 -L /usr/aarch64-linux-gnu build/$@/analogon/core_tests

# Compiles and links the core, its tests and the extension for the other two systems. This needs
# micromamba, which fetches each system's own Python for its headers.
cross: cross-macos cross-windows

cross-macos: CONDA_PLATFORM := osx-arm64
cross-macos: TARGET = -DZIG_TARGET=aarch64-macos.13.3 -DPYTHON_MODULE_EXTENSION=.so \
  -DPython_INCLUDE_DIR="$(CURDIR)/build/$@/python/include/python3.11"
cross-windows: CONDA_PLATFORM := win-64
cross-windows: TARGET = -DPYTHON_MODULE_EXTENSION=.pyd \
  -DPython_INCLUDE_DIR="$(CURDIR)/build/$@/python/include" \
  -DPython_LIBRARY="$(CURDIR)/build/$@/python/libs/python311.lib"
cross-macos cross-windows: .venv/cross-tools
	test -d build/$@/python || micromamba create --yes --quiet --prefix "$(CURDIR)/build/$@/python" \
	  --platform $(CONDA_PLATFORM) --channel conda-forge python=3.11
	$(CONFIGURE) --toolchain "$(CURDIR)/cmake/zig.cmake" -DCMAKE_BUILD_TYPE=Release $(TARGET) \
	  -DANALOGON_PYTHON=ON -Dpybind11_DIR="$$($(BIN)/python -m pybind11 --cmakedir)" \
	  -DPYBIND11_USE_CROSSCOMPILING=ON -DPYTHON_IS_DEBUG=OFF -DPYTHON_MODULE_DEBUG_POSTFIX=
	$(BIN)/cmake --build build/$@ -- --quiet

# On Debian, this needs wine and wine64.
wine: cross-windows
	WINEPREFIX="$(CURDIR)/build/wine" WINEDEBUG=-all wine build/$</analogon/core_tests.exe

# Packaging

sdist: .venv/build-tools
	$(BUILD) --sdist --clear --out-dir dist

# Takes the wheel that `make install` or `make test` built last.
wheel-check: .venv/lint-tools
	rm -rf wheelhouse
	$(BIN)/auditwheel repair --wheel-dir wheelhouse build/wheel/*.whl
	.ci/try-wheel wheelhouse/*.whl

# The installed wheel on an emulated processor from 2008, without AVX. This needs qemu-user.
old-cpu: .venv/test-tools
	env -u OPENBLAS_CORETYPE qemu-x86_64 -cpu Nehalem $(BIN)/python .ci/every_model.py baseline
