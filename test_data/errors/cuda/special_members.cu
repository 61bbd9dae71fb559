// Implicit, defaulted and inheriting members take their side from what they call.
struct File { File(); File &operator=(const File &); }; // note: 'Log::operator=' is implicitly __host__ because it calls __host__ function 'File::operator='
struct Lane { __device__ Lane(); __device__ Lane(int); __device__ ~Lane(); }; // note: is implicitly __device__
struct Either { Either(); __device__ Either(); };

struct Log { File file; };
struct Logs { Log all[2]; };
struct Warp : Lane { using Lane::Lane; };
struct Defaulted { Lane lane; Defaulted() = default; };
struct HoldsEither { Either either; };
struct Socket { Socket(); };
struct Index { __device__ Index(); };
struct Torn { Socket socket; Index index; }; // note: calls both __host__ function 'Socket::Socket' and __device__ function 'Index::Index'

// A member that exists on both sides may still reach the wrong one, through an initializer or a template.
int setting();
struct Configured { int value = setting(); }; // error: reference to __host__ function 'setting' in __host__ __device__ function
template <class T> __host__ __device__ void assign(T *to) { to[0] = to[1]; } // error: reference to __host__ function 'Logs::operator='
template <class T> __host__ __device__ void forward(T *to) { assign(to); } // note: in instantiation of 'assign<Logs>'

struct Pooled { static void operator delete(void *); };
struct PerSide { static void operator delete(void *); __device__ static void operator delete(void *, size_t); };

__global__ void reaches(Logs *logs) {
    forward(logs); // note: in instantiation of 'forward<Logs>'
    Configured configured;
}

__global__ void on_device(Logs *logs, Torn *torn, Pooled *pooled, PerSide *per_side) {
    Warp warp(1);
    Defaulted defaulted;
    HoldsEither either;
    logs[0] = logs[1]; // error: reference to __host__ function 'Logs::operator=' in __global__ function
    torn[0] = torn[1];
    Torn fresh; // error: implicitly-deleted function 'Torn::Torn'
    delete pooled; // error: reference to __host__ function 'Pooled::operator delete'
    delete per_side;
}

void on_host(Logs *logs, PerSide *per_side, void *memory) {
    HoldsEither either;
    forward(logs);
    new (memory) Warp(1); // error: reference to __device__ function 'Warp::Warp' in __host__ function
    new (memory) Defaulted; // error: reference to __device__ function 'Defaulted::Defaulted'
    delete per_side;
}

// An overload is out of reach if its argument converts only on the other side.
struct OnHost { OnHost(int); };
__host__ __device__ char takes(OnHost);
__host__ __device__ long takes(const Lane &);
void converts() { static_assert(sizeof takes(1) == 1); }

// A constructor does not need its members' destructors on its own side.
struct Guard { __host__ __device__ Guard(); __device__ ~Guard(); };
struct Guarded { Guard guard; Guarded() { setting(); } };
