// Subgroup operations, in a workgroup that fits in one subgroup.
// REQUIRES: device
// RUN: %like-glslang %s --groups 1 --arg given=5,-2,9,12 --arg results=zeros:128 --print results | FileCheck %s
// CHECK: results: 24 24 24 24
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Given { int given[]; };
layout(binding = 1) buffer Results { int results[]; };
uint next = 0;
void put(int value) { results[next++ * 4 + gl_LocalInvocationIndex] = value; }
void put(uint value) { put(int(value)); }
void put(bool value) { put(int(value)); }

void main() {
  uint lane = gl_SubgroupInvocationID;
  int a = given[lane];
  put(subgroupAdd(a)); put(subgroupMul(a)); put(subgroupMin(a)); put(subgroupMax(uint(a)));
  put(subgroupInclusiveAdd(a)); put(subgroupExclusiveMul(a)); put(subgroupXor(a)); put(subgroupOr(a > 9));
  put(int(subgroupAdd(vec2(a, 0.5)).y)); put(subgroupAll(a > 0)); put(subgroupAny(a < 0));
  put(subgroupAllEqual(a)); put(subgroupAllEqual(a > -5)); put(subgroupElect());
  put(subgroupBroadcast(a, 2)); put(subgroupBroadcastFirst(a)); put(subgroupShuffle(a, 3 - lane));
  put(subgroupShuffleXor(a, 1));
  int above = subgroupShuffleDown(a, 1), below = subgroupShuffleUp(a, 1);
  put(lane < 3 ? above : below);
  uvec4 votes = subgroupBallot(a > 0);
  put(votes.x); put(subgroupBallotBitCount(votes)); put(subgroupBallotExclusiveBitCount(votes));
  put(subgroupBallotInclusiveBitCount(votes)); put(subgroupBallotFindLSB(votes)); put(subgroupBallotFindMSB(votes));
  put(subgroupBallotBitExtract(votes, 3 - lane)); put(subgroupInverseBallot(votes));
  put(gl_SubgroupLtMask.x + 16 * gl_SubgroupLeMask.x + 256 * gl_SubgroupEqMask.x + 4096 * (gl_SubgroupGtMask.x & 15));
  if (a > 5)
    put(subgroupBroadcastFirst(a));
}
