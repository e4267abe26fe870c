// The textbook kernels in CUDA, and block-wide ones from CUB.
#include <cub/cub.cuh>

using Word = unsigned;

__global__ void matmul(const float *a, const float *b, float *c, int side) {
  __shared__ float left[16][16], right[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 16 + ty, column = blockIdx.x * 16 + tx;
  float sum = 0;
  for (int depth = 0; depth < side; depth += 16) {
    left[ty][tx] = a[row * side + depth + tx];
    right[ty][tx] = b[(depth + ty) * side + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

template <int Bins>
__global__ void histogram(const Word *numbers, Word *bins, int count) {
  __shared__ Word counts[Bins];
  for (int bin = threadIdx.x; bin < Bins; bin += 64)
    counts[bin] = 0;
  __syncthreads();
  if (int i = blockIdx.x * 64 + threadIdx.x; i < count)
    atomicAdd(&counts[numbers[i] & (Bins - 1)], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < Bins; bin += 64)
    atomicAdd(&bins[bin], counts[bin]);
}

__global__ void sum(const Word *numbers, Word *total) {
  __shared__ Word part[256];
  int me = threadIdx.x;
  part[me] = numbers[blockIdx.x * 256 + me];
  __syncthreads();
  for (int reach = 128; reach > 0; reach >>= 1) {
    if (me < reach)
      part[me] += part[me + reach];
    __syncthreads();
  }
  if (me == 0)
    atomicAdd(total, part[0]);
}

__global__ void scan(const Word *numbers, Word *sums) {
  __shared__ Word part[256];
  int me = threadIdx.x, i = blockIdx.x * 256 + me;
  part[me] = numbers[i];
  __syncthreads();
  for (int reach = 1; reach < 256; reach <<= 1) {
    Word next = part[me] + (me >= reach ? part[me - reach] : 0);
    __syncthreads();
    part[me] = next;
    __syncthreads();
  }
  sums[i] = part[me];
}

__global__ void transpose(const float *source, float *target, int side) {
  __shared__ float tile[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = 32 * blockIdx.x, top = 32 * blockIdx.y;
  for (int r = 0; r < 32; r += 8)
    tile[ty + r][tx] = source[(top + ty + r) * side + left + tx];
  __syncthreads();
  for (int r = 0; r < 32; r += 8)
    target[(left + ty + r) * side + top + tx] = tile[tx][ty + r];
}

__global__ void sort(const Word *source, Word *target) {
  __shared__ Word keys[1024];
  int me = threadIdx.x, base = 1024 * blockIdx.x;
  for (int i = me; i < 1024; i += 512)
    keys[i] = source[base + i];
  __syncthreads();
  for (int run = 2; run <= 1024; run <<= 1)
    for (int gap = run >> 1; gap > 0; gap >>= 1) {
      int i = 2 * me - (me & (gap - 1));
      Word low = keys[i], high = keys[i + gap];
      if ((low > high) == ((i & run) == 0)) {
        keys[i] = high;
        keys[i + gap] = low;
      }
      __syncthreads();
    }
  for (int i = me; i < 1024; i += 512)
    target[base + i] = keys[i];
}

__global__ void stencil(const float *source, float *target, int side) {
  __shared__ float tile[400];
  int tx = threadIdx.x, ty = threadIdx.y;
  int left = 16 * blockIdx.x, top = 16 * blockIdx.y;
  auto clamp = [&](int i) { return max(0, min(side - 1, i)); };
  for (int i = ty * 16 + tx; i < 400; i += 256)
    tile[i] = source[clamp(top + i / 20 - 2) * side + clamp(left + i % 20 - 2)];
  __syncthreads();
  float sum = 0;
  for (int dy = 0; dy < 5; ++dy)
    for (int dx = 0; dx < 5; ++dx)
      sum += (1 + (dy * 5 + dx) * 7 % 11) / 128.f * tile[(ty + dy) * 20 + tx + dx];
  target[(top + ty) * side + left + tx] = sum;
}

__global__ void blockScan(const Word *numbers, Word *sums) {
  uint4 four = reinterpret_cast<const uint4 *>(numbers)[blockIdx.x * 64 + threadIdx.x];
  Word own[4] = {four.x, four.y, four.z, four.w};
  __shared__ cub::BlockScan<Word, 64>::TempStorage storage;
  cub::BlockScan<Word, 64>(storage).InclusiveSum(own, own);
  reinterpret_cast<uint4 *>(sums)[blockIdx.x * 64 + threadIdx.x] = {own[0], own[1], own[2], own[3]};
}

template <int Threads>
__global__ void blockSort(const Word *source, Word *target) {
  using Sort = cub::BlockRadixSort<Word, Threads, 1024 / Threads>;
  __shared__ typename Sort::TempStorage storage;
  Word own[1024 / Threads];
  cub::LoadDirectStriped<Threads>(threadIdx.x, source + blockIdx.x * 1024, own);
  Sort(storage).SortBlockedToStriped(own);
  cub::StoreDirectStriped<Threads>(threadIdx.x, target + blockIdx.x * 1024, own);
}
