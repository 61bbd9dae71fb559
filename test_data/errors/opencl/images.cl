typedef write_only image2d_t canvas;
void edits(read_write image2d_t picture);  // error: requires OpenCL C 2.0
void both(read_only write_only image2d_t picture);  // error: multiple access qualifiers
void twice(read_only read_only image2d_t picture);  // warning: duplicate
void retyped(read_only canvas picture);  // error: multiple access qualifiers
void on_number(write_only int n);  // error: pipe and image types
image2d_t returned(void);  // error: can only be used as a function parameter
void pointed(image2d_t *picture);  // error: can only be used as a function parameter
struct Held { sampler_t sampler; };  // error: a variable or a parameter
struct Waiting { event_t event; };  // error: structure or union field
sampler_t changing = 0;  // error: must be private, const or in the constant address space
constant sampler_t odd = 14;  // warning: invalid addressing mode

void reads(image2d_t picture);

kernel void misuse(image2d_t in, canvas out, sampler_t sampler, int bits) {
  image2d_t copy;  // error: can only be used as a function parameter
  read_only int n;  // error: 'read_only' attribute only applies to parameters // error: pipe and image types
  local event_t shared;  // error: private address space
  sampler_t computed = bits;  // error: not a compile-time constant
  reads(out);  // error: __write_only image2d_t
  read_imagef(out, (int2)(0));  // error: no matching function
  write_imagef(in, (int2)(0), (float4)(0));  // error: no matching function
  in = in;  // error: not assignable
  &sampler;  // error: invalid argument type
  sampler == sampler;  // error: invalid operands
}
