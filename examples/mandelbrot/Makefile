NVCC ?= warpcc
NVCCFLAGS ?= -O2
CXXFLAGS ?= -O2

mandelbrot: main.o render.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@

main.o: main.cpp render.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

render.o: render.cu render.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

.PHONY: clean
clean:
	rm -f mandelbrot main.o render.o
