/* The formats of C++ types, and the texture references that CUDA has removed. */

/* The type of a vector's channels, or a scalar itself. */
template <class __T> __host__ __device__ auto __kernc_channel_of(__T *__v, int) -> decltype(__v->x);
template <class __T> __host__ __device__ __T __kernc_channel_of(__T *, long);
template <class __T> using __kernc_channel = decltype(__kernc_channel_of((__T *)0, 0));

template <class __T> __KERNC_BOTH constexpr cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __kernc_channel<__T> __C;
  const int __bits = 8 * sizeof(__C), __count = sizeof(__T) / sizeof(__C);
  return {__bits, __count > 1 ? __bits : 0, __count > 2 ? __bits : 0, __count > 3 ? __bits : 0,
          (__C)0.5 > 0 ? cudaChannelFormatKindFloat
          : (__C)-1 < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned};
}
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }

#ifdef __CUDACC__
/* The attribute makes each variable of this type a device variable, whose stand-in on the host holds its
   settings. Binding puts a texture object in the device's copy. */
template <class __T, int = cudaTextureType1D, cudaTextureReadMode __mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  constexpr texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                    cudaTextureAddressMode __address = cudaAddressModeClamp,
                    cudaChannelFormatDesc __format = cudaCreateChannelDesc<__T>())
      : textureReference{__normalized, __filter, {__address, __address, __address}, __format, 0, 0,
                         cudaFilterModePoint, 0, 0, 0, __mode, 0} {}
};
#endif

static inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__t, const void *__start,
                                          const cudaChannelFormatDesc &__format, size_t __size = UINT_MAX) {
  return cudaBindTexture(__offset, &__t, __start, &__format, __size);
}
static inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__t, const void *__start,
                                          size_t __size = UINT_MAX) {
  return cudaBindTexture(__offset, &__t, __start, &__t.channelDesc, __size);
}
static inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__t, const void *__start,
    const cudaChannelFormatDesc &__format, size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__t, __start, &__format, __width, __height, __pitch);
}
static inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__t, const void *__start,
                                            size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__t, __start, &__t.channelDesc, __width, __height, __pitch);
}
static inline cudaError_t cudaBindTextureToArray(const textureReference &__t, cudaArray_const_t __array,
                                                 const cudaChannelFormatDesc &__format = {}) {
  return cudaBindTextureToArray(&__t, __array, &__format);
}
static inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference &__t,
    cudaMipmappedArray_const_t __mipmap, const cudaChannelFormatDesc &__format = {}) {
  return cudaBindTextureToMipmappedArray(&__t, __mipmap, &__format);
}
static inline cudaError_t cudaUnbindTexture(const textureReference &__t) { return cudaUnbindTexture(&__t); }
