/* Reading textures, and reading and writing surfaces. An object is the address of a __kernc_image, which
   the runtime's context/texture.rs describes. A texel travels as four words: integers, or floats' bits. */

struct __kernc_level {
  char *__start;
  size_t __row_pitch, __slice_pitch;
  int __width, __height, __depth, __unused;

  __device__ char *__at(size_t __byte, int __row, int __slice) const {
    return __start + __slice * __slice_pitch + __row * __row_pitch + __byte;
  }
};

/* The two texels on one axis that a coordinate lies between, where -1 is the border, and the second's share. */
struct __kernc_span { int __low, __high; float __share; };

/* A point in a layer, in 1 to 3 dimensions. A cube's point is in one of its faces. */
struct __kernc_point { int __axes; float __x, __y, __z; int __layer, __face = -1; };

struct __kernc_image {
  unsigned __encoding, __channels, __texel_bytes, __level_count;
  float __unit;
  unsigned __is_plain;
  cudaTextureDesc __how;

  __device__ const __kernc_level &__level(int __index) const { return ((const __kernc_level *)(this + 1))[__index]; }

  __device__ unsigned __channel(const char *__texel, unsigned __index) const {
    if (__index >= __channels) return 0;
    if (__encoding == 4) return ((const unsigned *)__texel)[__index];
    int __v = __encoding & 1 ? (unsigned char)__texel[__index] : ((const unsigned short *)__texel)[__index];
    /* A half, widened without the type, which not every driver has. */
    if (__encoding == 8) {
      unsigned __size = (__v & 0x7fff) << 13;
      return (__v & 0x8000u) << 16 | (__size >> 23 == 31 ? __size | 0x7f800000 : __float_as_uint(__uint_as_float(__size) * 0x1p112f));
    }
    if (__encoding > 4) __v = __encoding & 1 ? (signed char)__v : (short)__v;
    if (__unit == 0) return __v;
    float __f = __v < -__unit ? -1 : __v / __unit;
    if (__how.sRGB && __index < 3) __f = __f <= 0.04045f ? __f / 12.92f : powf((__f + 0.055f) / 1.055f, 2.4f);
    return __float_as_uint(__f);
  }

  __device__ __noinline__ uint4 __decode(const char *__p) const {
    return {__channel(__p, 0), __channel(__p, 1), __channel(__p, 2), __channel(__p, 3)};
  }

  __device__ uint4 __texel(const __kernc_level &__in, int __i, int __j, int __k) const {
    const float *__border = __how.borderColor;
    if ((__i | __j | __k) < 0) return __builtin_bit_cast(uint4, float4{__border[0], __border[1], __border[2], __border[3]});
    const char *__p = __in.__at((size_t)__i * __texel_bytes, __j, __k);
    return __texel_bytes == 4 && __encoding == 4 ? uint4{*(const unsigned *)__p, 0, 0, 0} : __decode(__p);
  }

  /* Only normalized coordinates wrap or mirror. */
  __device__ int __address(int __axis, int __i, int __size) const {
    if ((unsigned)__i < __size) return __i;
    cudaTextureAddressMode __mode = __how.addressMode[__axis];
    if (__mode == cudaAddressModeBorder) return -1;
    if (__mode == cudaAddressModeClamp || !__how.normalizedCoords) return __i < 0 ? 0 : __size - 1;
    int __period = __mode == cudaAddressModeMirror ? 2 * __size : __size;
    __i = (__i % __period + __period) % __period;
    return __i < __size ? __i : __period - 1 - __i;
  }

  /* As on NVIDIA's hardware, a share has 8 bits. */
  static __device__ float __share(float __x) { return rintf((__x - floorf(__x)) * 256) / 256; }

  __device__ __kernc_span __span(int __axis, float __x, int __size, bool __is_scaled, bool __is_linear) const {
    __x = (__is_scaled ? __x * __size : __x) - (__is_linear ? 0.5f : 0);
    __x = __builtin_fabsf(__x) < 1e9f ? __x : __x < 0 ? -1e9f : __x > 0 ? 1e9f : 0;
    float __whole = floorf(__x);
    int __low = __address(__axis, __whole, __size);
    if (!__is_linear) return {__low, __low, 0};
    return {__low, __address(__axis, (int)__whole + 1, __size), __share(__x)};
  }

  static __device__ void __add(float4 &__sum, uint4 __bits, float __weight) {
    float4 __v = __builtin_bit_cast(float4, __bits);
    __sum = {__sum.x + __weight * __v.x, __sum.y + __weight * __v.y, __sum.z + __weight * __v.z, __sum.w + __weight * __v.w};
  }

  __device__ __noinline__ uint4 __filter(int __index, const __kernc_point &__p) const {
    const __kernc_level &__in = __level(__index);
    bool __is_cube = __p.__face >= 0, __is_scaled = __how.normalizedCoords || __is_cube, __is_linear = __how.filterMode;
    int __slice = __is_cube ? 6 * max(0, min(__p.__layer, __in.__depth / 6 - 1)) + __p.__face
                            : max(0, min(__p.__layer, __in.__depth - 1));
    __kernc_span __x = __span(0, __p.__x, __in.__width, __is_scaled, __is_linear), __y = {}, __z = {__slice};
    if (__p.__axes > 1) __y = __span(1, __p.__y, __in.__height, __is_scaled, __is_linear);
    if (__p.__axes > 2) __z = __span(2, __p.__z, __in.__depth, __is_scaled, __is_linear);
    if (!__is_linear) return __texel(__in, __x.__low, __y.__low, __z.__low);
    float4 __sum = {};
    for (int __c = 0; __c < 1 << __p.__axes; __c++) {
      float __weight = (__c & 1 ? __x.__share : 1 - __x.__share) * (__c & 2 ? __y.__share : 1 - __y.__share)
                       * (__c & 4 ? __z.__share : 1 - __z.__share);
      if (__weight == 0) continue;
      __add(__sum, __texel(__in, __c & 1 ? __x.__high : __x.__low, __c & 2 ? __y.__high : __y.__low,
                           __c & 4 ? __z.__high : __z.__low), __weight);
    }
    return __builtin_bit_cast(uint4, __sum);
  }

  static __device__ float __blend(float __a, float __b, float __share) {
    return __share == 0 ? __a : (1 - __share) * __a + __share * __b;
  }

  /* As __filter on the first level. Most fetches are of one word, from inside a plane, and need no call. */
  __device__ __forceinline__ uint4 __fetch(__kernc_point __p) const {
    if (__p.__axes == 2 && __p.__face < 0 && __p.__layer == 0 && __texel_bytes == 4 && __encoding == 4) {
      const __kernc_level &__in = __level(0);
      float __reach = (int)__how.filterMode, __width = __in.__width, __height = __in.__height;
      float __x = (__how.normalizedCoords ? __p.__x * __width : __p.__x) - 0.5f * __reach;
      float __y = (__how.normalizedCoords ? __p.__y * __height : __p.__y) - 0.5f * __reach;
      if (__x >= 0 && __y >= 0 && __x < __width - __reach && __y < __height - __reach) {
        const float *__row = (const float *)__in.__at(4 * (int)__x, __y, 0);
        if (!__how.filterMode) return {*(const unsigned *)__row};
        const float *__next = (const float *)((const char *)__row + __in.__row_pitch);
        float __u = __share(__x), __v = __share(__y);
        return {__float_as_uint(__blend(__blend(__row[0], __row[1], __u), __blend(__next[0], __next[1], __u), __v))};
      }
    }
    return __filter(0, __kernc_point(__p));
  }

  __device__ uint4 __sample(const __kernc_point &__p, float __lod) const {
    __lod = fmaxf(fminf(__lod + __how.mipmapLevelBias, __how.maxMipmapLevelClamp), __how.minMipmapLevelClamp);
    __lod = fminf(fmaxf(__lod, 0), __level_count - 1);
    int __index = __how.mipmapFilterMode ? __lod : __lod + 0.5f;
    uint4 __first = __filter(__index, __p);
    if (!__how.mipmapFilterMode || __lod == __index) return __first;
    float4 __sum = {};
    __add(__sum, __first, __index + 1 - __lod), __add(__sum, __filter(__index + 1, __p), __lod - __index);
    return __builtin_bit_cast(uint4, __sum);
  }

  /* The level at which a pixel, which takes these two steps, covers one texel. */
  __device__ float __lod(float4 __a, float4 __b) const {
    const __kernc_level &__in = __level(0);
    float3 __size = __how.normalizedCoords ? make_float3(__in.__width, __in.__height, __in.__depth) : float3{1, 1, 1};
    return log2f(fmaxf(norm3df(__a.x * __size.x, __a.y * __size.y, __a.z * __size.z),
                       norm3df(__b.x * __size.x, __b.y * __size.y, __b.z * __size.z)));
  }

  /* One channel of the four texels that a linear filter would blend. */
  __device__ uint4 __gather(float __u, float __v, int __channel) const {
    const __kernc_level &__in = __level(0);
    __kernc_span __x = __span(0, __u, __in.__width, __how.normalizedCoords, true);
    __kernc_span __y = __span(1, __v, __in.__height, __how.normalizedCoords, true);
    uint4 __found;
    for (int __c = 0; __c < 4; __c++) {
      uint4 __all = __texel(__in, __c % 3 ? __x.__high : __x.__low, __c < 2 ? __y.__high : __y.__low, 0);
      (&__found.x)[__c] = (&__all.x)[__channel & 3];
    }
    return __found;
  }
};

__KERNC_DEVICE const __kernc_image &__kernc_open(unsigned long long __object) { return *(const __kernc_image *)__object; }

/* Where the direction (x, y, z) meets a cube. */
__KERNC_DEVICE __kernc_point __kernc_on_cube(float __x, float __y, float __z, int __layer) {
  float __a = fabsf(__x), __b = fabsf(__y), __c = fabsf(__z), __side = 2 * fmaxf(__a, fmaxf(__b, __c));
  int __face = __a > __b && __a > __c ? __x < 0 : __b > __c ? 2 + (__y < 0) : 4 + (__z < 0);
  float __s = __face == 0 ? -__z : __face == 1 ? __z : __face == 5 ? -__x : __x;
  float __t = __face == 2 ? __z : __face == 3 ? -__z : -__y;
  return {2, __s / __side + 0.5f, __t / __side + 0.5f, 0, __layer, __face};
}

/* Keeps the low bytes of as many words as the type has channels. */
template <class __T> __KERNC_DEVICE __T __kernc_from_texel(uint4 __words) {
  const size_t __bytes = sizeof(__kernc_channel<__T>);
  static_assert(__bytes <= 4, "a texture's channels have at most 32 bits");
  __T __v;
  __builtin_memcpy(&__v, &__words.x, __bytes);
  if (sizeof __v > __bytes) __builtin_memcpy((char *)&__v + __bytes, &__words.y, __bytes);
  if (sizeof __v > 2 * __bytes) __builtin_memcpy((char *)&__v + 2 * __bytes, &__words.z, __bytes);
  if (sizeof __v > 3 * __bytes) __builtin_memcpy((char *)&__v + 3 * __bytes, &__words.w, __bytes);
  return __v;
}

/* What a texture reference gives. */
template <int __channels> struct __kernc_floats { typedef float __type; };
template <> struct __kernc_floats<2> { typedef float2 __type; };
template <> struct __kernc_floats<4> { typedef float4 __type; };
template <class __T, cudaTextureReadMode> struct __kernc_fetched { typedef __T __type; };
template <class __T> struct __kernc_fetched<__T, cudaReadModeNormalizedFloat>
    : __kernc_floats<sizeof(__T) / sizeof(__kernc_channel<__T>)> {};

/* Each fetch also has a form that stores its result, and one for texture references. */
#define __KERNC_FETCH(name)                                                                                 \
  template <class __T, class... __A> __KERNC_DEVICE void name(__T *__out, cudaTextureObject_t __t, __A... __a) { \
    *__out = name<__T>(__t, __a...);                                                                        \
  }                                                                                                         \
  template <class __T, int __shape, cudaTextureReadMode __mode, class... __A>                               \
  __KERNC_DEVICE auto name(const texture<__T, __shape, __mode> &__t, __A... __a) {                          \
    return name<typename __kernc_fetched<__T, __mode>::__type>(__t.__object, __a...);                       \
  }
#define __KERNC_LIST(...) __VA_ARGS__
#define __KERNC_SAMPLE(name, params, texel)                                             \
  template <class __T> __KERNC_DEVICE __T name(cudaTextureObject_t __t, __KERNC_LIST params) { \
    return __t ? __kernc_from_texel<__T>(__kernc_open(__t).texel) : __T();              \
  }                                                                                     \
  __KERNC_FETCH(name)
#define __KERNC_SHAPE(name, point, ...)                                   \
  __KERNC_SAMPLE(name, (__VA_ARGS__), __fetch(__KERNC_LIST point))        \
  __KERNC_SAMPLE(name##Lod, (__VA_ARGS__, float __lod), __sample(__KERNC_LIST point, __lod))
#define __KERNC_FLAT_SHAPE(name, point, Step, ...)                        \
  __KERNC_SHAPE(name, point, __VA_ARGS__)                                 \
  __KERNC_SAMPLE(name##Grad, (__VA_ARGS__, Step __a, Step __b),           \
                 __sample(__KERNC_LIST point, __kernc_open(__t).__lod(__kernc_step(__a), __kernc_step(__b))))

__KERNC_DEVICE float4 __kernc_step(float __v) { return {__v}; }
__KERNC_DEVICE float4 __kernc_step(float2 __v) { return {__v.x, __v.y}; }
__KERNC_DEVICE float4 __kernc_step(float4 __v) { return __v; }

__KERNC_FLAT_SHAPE(tex1D, ({1, __x}), float, float __x)
__KERNC_FLAT_SHAPE(tex2D, ({2, __x, __y}), float2, float __x, float __y)
__KERNC_FLAT_SHAPE(tex3D, ({3, __x, __y, __z}), float4, float __x, float __y, float __z)
__KERNC_FLAT_SHAPE(tex1DLayered, ({1, __x, 0, 0, __layer}), float, float __x, int __layer)
__KERNC_FLAT_SHAPE(tex2DLayered, ({2, __x, __y, 0, __layer}), float2, float __x, float __y, int __layer)
__KERNC_SHAPE(texCubemap, (__kernc_on_cube(__x, __y, __z, 0)), float __x, float __y, float __z)
__KERNC_SHAPE(texCubemapLayered, (__kernc_on_cube(__x, __y, __z, __layer)), float __x, float __y, float __z, int __layer)

template <class __T> __KERNC_DEVICE __T tex2Dgather(cudaTextureObject_t __t, float __x, float __y, int __channel = 0) {
  return __kernc_from_texel<__T>(__kernc_open(__t).__gather(__x, __y, __channel));
}

/* Outside the memory it gives 0. */
template <class __T> __KERNC_DEVICE __T tex1Dfetch(cudaTextureObject_t __t, int __x) {
  if (!__t || (unsigned)__x >= __kernc_open(__t).__level(0).__width) return __T();
  const __kernc_image &__image = __kernc_open(__t);
  const char *__p = __image.__level(0).__start + (size_t)__x * __image.__texel_bytes;
  bool __is_alike = __image.__texel_bytes == sizeof(__T) && __image.__channels == sizeof(__T) / sizeof(__kernc_channel<__T>);
  return __is_alike && __image.__is_plain ? *(const __T *)__p : __kernc_from_texel<__T>(__image.__decode(__p));
}
__KERNC_FETCH(tex1Dfetch)

/* The place of `__bytes` bytes in a surface, or null if the access is to be dropped. x counts bytes. */
__KERNC_DEVICE char *__kernc_surface_place(cudaSurfaceObject_t __s, int __bytes, int __x, int __y, int __z,
                                           cudaSurfaceBoundaryMode __mode) {
  const __kernc_level &__in = __kernc_open(__s).__level(0);
  int __i = max(0, min(__x, (int)__in.__row_pitch - __bytes));
  int __j = max(0, min(__y, __in.__height - 1)), __k = max(0, min(__z, __in.__depth - 1));
  if (__mode == cudaBoundaryModeClamp || (__i == __x && __j == __y && __k == __z)) return __in.__at(__i, __j, __k);
  if (__mode == cudaBoundaryModeTrap) __trap();
  return 0;
}

#define __KERNC_SURFACE(name, place, ...)                                                                  \
  template <class __T> __KERNC_DEVICE __T name##read(cudaSurfaceObject_t __s, __VA_ARGS__,                 \
                                                     cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) { \
    char *__p = __kernc_surface_place(__s, sizeof(__T), __KERNC_LIST place, __mode);                       \
    return __p ? *(__T *)__p : __T();                                                                      \
  }                                                                                                        \
  template <class __T, class... __A> __KERNC_DEVICE void name##read(__T *__out, cudaSurfaceObject_t __s, __A... __a) { \
    *__out = name##read<__T>(__s, __a...);                                                                 \
  }                                                                                                        \
  template <class __T> __KERNC_DEVICE void name##write(__T __v, cudaSurfaceObject_t __s, __VA_ARGS__,      \
                                                       cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) { \
    if (char *__p = __kernc_surface_place(__s, sizeof __v, __KERNC_LIST place, __mode)) *(__T *)__p = __v; \
  }
__KERNC_SURFACE(surf1D, (__x, 0, 0), int __x)
__KERNC_SURFACE(surf2D, (__x, __y, 0), int __x, int __y)
__KERNC_SURFACE(surf3D, (__x, __y, __z), int __x, int __y, int __z)
__KERNC_SURFACE(surf1DLayered, (__x, 0, __z), int __x, int __z)
__KERNC_SURFACE(surf2DLayered, (__x, __y, __z), int __x, int __y, int __z)
__KERNC_SURFACE(surfCubemap, (__x, __y, __z), int __x, int __y, int __z)
__KERNC_SURFACE(surfCubemapLayered, (__x, __y, __z), int __x, int __y, int __z)
