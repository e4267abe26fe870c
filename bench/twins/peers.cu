// Usage: peers cuda|library WORKLOAD SIZE OUTPUT_WORDS OUTPUT INPUT...
//        peers launch|upload|readback
// Times a CUDA twin or a library on raw files, or the twin of a program in
// bench/host, and prints the median in ms.
#include "twins.cuh"

#include <algorithm>
#include <chrono>
#include <cublas_v2.h>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

using Clock = std::chrono::steady_clock;

static void check(int status) {
  if (status != 0) {
    std::fprintf(stderr, "a CUDA call failed with status %d\n", status);
    std::exit(1);
  }
}

static Word *allocate(size_t bytes) {
  Word *words = nullptr;
  check(cudaMalloc(&words, bytes));
  return words;
}

static Word *upload(const char *path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<char> bytes(file.tellg());
  file.seekg(0).read(bytes.data(), bytes.size());
  Word *words = allocate(bytes.size());
  check(cudaMemcpy(words, bytes.data(), bytes.size(), cudaMemcpyDefault));
  return words;
}

static float getMedian(const std::function<float()> &timeOnce) {
  std::vector<float> times(11);
  std::generate(times.begin(), times.end(), timeOnce);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Leaves the result of one run in `output`.
static float measure(const std::function<void()> &launch, Word *output, size_t bytes) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  auto timeOnce = [&] {
    float milliseconds = 0;
    check(cudaMemsetAsync(output, 0, bytes));
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds;
  };
  timeOnce();
  for (auto warm = Clock::now() + std::chrono::milliseconds(500); Clock::now() < warm;)
    timeOnce();
  return getMedian(timeOnce);
}

__global__ void tick(Word *count) { ++*count; }

/// The copies are from and to ordinary memory, so the host's part is counted.
static float measureHost(const std::string &name) {
  std::vector<Word> host(1 << 26, 1);
  size_t bytes = host.size() * sizeof(Word);
  Word *device = allocate(bytes);
  return getMedian([&] {
    auto start = Clock::now();
    if (name == "upload")
      check(cudaMemcpy(device, host.data(), bytes, cudaMemcpyDefault));
    else if (name == "readback")
      check(cudaMemcpy(host.data(), device, bytes, cudaMemcpyDefault));
    else
      for (int launch = 0; launch < 10000; ++launch)
        tick<<<1, 1>>>(device);
    check(cudaDeviceSynchronize());
    return std::chrono::duration<float, std::milli>(Clock::now() - start).count();
  });
}

int main(int argc, char **argv) {
  if (argc == 2)
    return std::printf("median %f ms\n", measureHost(argv[1])) < 0;
  if (argc < 7)
    return 2;
  int n = std::stoi(argv[3]);
  size_t words = std::stoul(argv[4]), scratchBytes = 256 << 20;
  Word *in = upload(argv[6]), *second = argc > 7 ? upload(argv[7]) : nullptr;
  Word *out = allocate(4 * words), *scratch = allocate(scratchBytes);
  auto real = [](Word *words) { return reinterpret_cast<float *>(words); };
  // Its default mode keeps the product in full single precision.
  cublasHandle_t blas;
  check(cublasCreate(&blas));
  float one = 1, zero = 0;
  // CUB is faster with float levels than with integer ones.
  auto libraryHistogram = [&] {
    check(cub::DeviceHistogram::HistogramEven(scratch, scratchBytes, in, out, int(words) + 1, 0.f,
                                              float(words), n));
  };
  std::map<std::string, std::function<void()>> launches{
      {"cuda matmul",
       [&] { matmul<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(real(in), real(second), real(out), n); }},
      {"cuda histogram-16", [&] { histogram<16><<<n / 64, 64>>>(in, out, n); }},
      {"cuda histogram-256", [&] { histogram<256><<<n / 64, 64>>>(in, out, n); }},
      {"cuda sum", [&] { sum<<<n / 256, 256>>>(in, out); }},
      {"cuda scan", [&] { scan<<<n / 256, 256>>>(in, out); }},
      {"cuda transpose",
       [&] { transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(real(in), real(out), n); }},
      {"cuda sort", [&] { sort<<<n / 1024, 512>>>(in, out); }},
      {"cuda stencil",
       [&] { stencil<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(real(in), real(out), n); }},
      {"library matmul",
       [&] {
         check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, real(second), n, real(in),
                           n, &zero, real(out), n));
       }},
      {"library histogram-16", libraryHistogram},
      {"library histogram-256", libraryHistogram},
      {"library sum", [&] { check(cub::DeviceReduce::Sum(scratch, scratchBytes, in, out, n)); }},
      {"library scan", [&] { blockScan<<<n / 256, 64>>>(in, out); }},
      {"library transpose",
       [&] {
         check(cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, n, n, &one, real(in), n, &zero,
                           real(out), n, real(out), n));
       }},
      {"library sort", [&] { blockSort<64><<<n / 1024, 64>>>(in, out); }}};
  auto launch = launches.find(std::string(argv[1]) + " " + argv[2]);
  if (launch == launches.end())
    return 2;
  std::printf("median %f ms\n", measure(launch->second, out, 4 * words));
  std::vector<char> result(4 * words);
  check(cudaMemcpy(result.data(), out, result.size(), cudaMemcpyDefault));
  return !std::ofstream(argv[5], std::ios::binary).write(result.data(), result.size());
}
