// What stands for the bindings on docs.rs: the names that `src` has outside the bodies of its functions.

pontoon::placeholders! {
    CV_16S CV_16U CV_32F CV_32S CV_64F CV_8S CV_8U CV_CN_MAX CV_CN_SHIFT CV_MAT_CN_MASK CV_MAT_DEPTH_MASK
}
pub mod __layer {
    pontoon::placeholders!(are_steps_in_place steps_offset);
}
pub mod cv {
    pontoon::placeholders! {
        Mat Matx_double_4_1 Point Point2d Point2f Point3d Point3f Point3i Scalar Size _InputArray<'s>
    }
    pub mod Error {
        pontoon::placeholders! {
            BadAlign BadNumChannels BadStep Code StsBadArg StsBadSize StsOutOfRange StsUnmatchedFormats
            StsUnmatchedSizes
        }
    }
}
