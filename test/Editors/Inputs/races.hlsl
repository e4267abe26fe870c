RWStructuredBuffer<uint> data;
groupshared uint tile[8];

[numthreads(8, 1, 1)]
void main(uint me : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
  tile[me] = me; data[id.x] = tile[7 - me];
}
