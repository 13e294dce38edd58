// What stands for the bindings on docs.rs: the names that `src` has outside the bodies of its functions.

pontoon::placeholders! {
    ncclBfloat16 ncclComm ncclComm_t ncclConfig_t ncclDataType_t ncclFloat16
    ncclFloat32 ncclFloat64 ncclFloat8e4m3 ncclFloat8e5m2 ncclInt32 ncclInt64 ncclInt8 ncclRedOp_t
    ncclResult_t ncclUint32 ncclUint64 ncclUint8 ncclUniqueId
}
pub const NCCL_UNIQUE_ID_BYTES: i32 = 128;

/// The crate `pontoon-cuda`.
pub mod cuda {
    pontoon::placeholders!(Access Context Device Error ErrorKind Progress Resource StatusError Stream);
    pub type Result<T, E = Error> = std::result::Result<T, E>;
    pub struct DeviceBuffer<T>(T);
    pub trait Status {
        fn check(self) -> Result<Progress>;
    }
    pub mod sys {
        pontoon::placeholders!(cudaStream_t);
    }
}
