//! To and from the crate `image`. The channels keep their order, though OpenCV expects blue first.

use image::{ImageBuffer, Pixel};
use pontoon::Owned;

use super::{Channel, failure};
use crate::cv::Error::BadNumChannels;
use crate::{Mat, Result};

impl Mat {
    /// A matrix that takes over an image's pixels, with no copy.
    pub fn from_image<P: Pixel<Subpixel: Channel>>(
        image: ImageBuffer<P, Vec<P::Subpixel>>,
    ) -> Result<Owned<Self>> {
        let sizes = [image.height() as usize, image.width() as usize];
        Self::adopt(&sizes, P::CHANNEL_COUNT.into(), image.into_raw(), 0)
    }

    /// Its pixels, with no copy. It is an error if the matrix [is shared](Self::is_shared), or has gaps.
    pub fn as_image<P: Pixel<Subpixel: Channel>>(&mut self) -> Result<ImageBuffer<P, &mut [P::Subpixel]>> {
        let (width, height) = self.size_in::<P>()?;
        Ok(ImageBuffer::from_raw(width, height, self.as_mut_slice()?).expect("it has all those pixels"))
    }

    /// An image with a copy of its pixels.
    pub fn to_image<P: Pixel<Subpixel: Channel>>(&self) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let (width, height) = self.size_in::<P>()?;
        Ok(ImageBuffer::from_raw(width, height, self.to_vec()?).expect("it has all those pixels"))
    }

    fn size_in<P: Pixel>(&self) -> Result<(u32, u32)> {
        if self.dims() > 2 {
            return Err(self.outside(format_args!("rows")));
        }
        let (own, wanted, size) = (self.channels(), i32::from(P::CHANNEL_COUNT), self.size());
        if own != wanted {
            return Err(failure(
                BadNumChannels,
                format!("The matrix has {own} channels, and the image {wanted}"),
            ));
        }
        Ok((size.width as u32, size.height as u32))
    }
}
