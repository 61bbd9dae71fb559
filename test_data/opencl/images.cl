#include "expect.h"

constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

typedef write_only image2d_t canvas;

void paint(canvas to, int2 at) { write_imagef(to, at, (float4)(at.x, at.y, 0.5f, 1)); }

__attribute__((noinline)) float4 fetch(image2d_t from, sampler_t how, float2 at) {
  return read_imagef(from, how, at);
}

kernel void prepare(write_only image1d_t line, canvas plane, __write_only image3d_t volume,
                    write_only image2d_array_t layers) {
  int id = get_global_id(0);
  int4 at = (int4)(id % 8, id / 8 % 4, id / 32, 0);
  if (id < 8) write_imagef(line, id, (float4)(id * 2));
  if (id < 32) paint(plane, at.xy);
  if (id < 64) write_imagei(volume, at, -at);
  if (id < 64) write_imageui(layers, at, (uint4)(200 + id % 50));
}

kernel void test(global int *failure, image1d_t line, read_only image2d_t plane, image3d_t volume,
                 image2d_array_t layers, sampler_t sampler) {
  sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  EXPECT(read_imagef(line, 3).x == 6);
  EXPECT(read_imagef(line, sampler, 99).w == 14);
  EXPECT(all(read_imagef(plane, (int2)(5, 2)) == (float4)(5, 2, 0.5f, 1)));
  EXPECT(all(read_imagef(plane, border, (int2)(-1, 2)) == 0));
  EXPECT(read_imagef(plane, sampler, (int2)(-1, 2)).y == 2);
  EXPECT(fetch(plane, tiled, (float2)(1.3f, 0.1f)).x == 2);
  EXPECT(fabs(fetch(plane, smooth, (float2)(3, 1.5f)).x - 2.5f) < 0.01f);
  EXPECT(all(read_imagei(volume, sampler, (int4)(7, 3, 1, 0)) == (int4)(-7, -3, -1, 0)));
  EXPECT(read_imageui(layers, (int4)(1, 0, 1, 0)).z == 233);

  EXPECT(get_image_width(line) == 8);
  EXPECT(get_image_height(plane) == 4 && get_image_depth(volume) == 2);
  EXPECT(all(get_image_dim(plane) == (int2)(8, 4)));
  EXPECT(all(get_image_dim(volume) == (int4)(8, 4, 2, 0)));
  EXPECT(get_image_array_size(layers) == 2);
  EXPECT(get_image_channel_order(plane) == CLK_RGBA);
  EXPECT(get_image_channel_data_type(layers) == CLK_UNSIGNED_INT8);
}
