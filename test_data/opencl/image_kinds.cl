// flags: -cl-std=CL3.0
// The kinds of image that the host program does not make, so the module is only validated.
kernel void kinds(image1d_array_t rows, image1d_buffer_t buffer, image2d_depth_t depth,
                  read_write image2d_array_depth_t depths, write_only image2d_t halves, sampler_t sampler) {
  float sum = read_imagef(rows, sampler, (float2)(0)).x + read_imagef(buffer, get_image_width(buffer) - 1).x;
  sum += read_imagef(depth, sampler, (int2)(0)) + read_imagef(depths, (int4)(get_image_array_size(rows)));
  write_imagef(depths, (int4)(0), sum);
  write_imageh(halves, get_image_dim(depths), read_imageh(rows, (int2)(0)));
}
