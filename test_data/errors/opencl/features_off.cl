// flags: -cl-std=CL3.0 -cl-ext=-__opencl_c_generic_address_space,-__opencl_c_program_scope_global_variables,-__opencl_c_images
int counter;                          // error: must reside in constant address space
void takes_image(image2d_t image);    // error: __opencl_c_images
void takes_pipe(pipe int packets);    // error: __opencl_c_pipes
void takes_plain(int *pointer);

kernel void features(global int *out) {
  int own;
  takes_plain(&own);
  takes_plain(out);                   // error: changes address space
  generic int *anywhere;              // error: __opencl_c_generic_address_space
  ^{ *out = 1; }();                   // error: __opencl_c_device_enqueue
}
