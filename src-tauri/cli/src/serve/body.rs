//! Reading a request's body within limits of size and time, its own and that of all together.

use std::pin::Pin;
use std::time::Duration;

use autodev_core::{Error, ErrorKind};
use axum::body::{Body, HttpBody};
use axum::http::StatusCode;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout_at};

/// An upload that sends nothing for this long is ended.
const NEXT_BYTES_WITHIN: Duration = Duration::from_secs(20);
/// Enough for the largest image on a slow line.
const WHOLE_WITHIN: Duration = Duration::from_secs(5 * 60);
/// A body of this size is always taken, so that uploads cannot keep out a stop.
const SMALL_BYTES: usize = 64 * 1024;
/// The bytes that all larger bodies may hold together.
static ROOM: Semaphore = Semaphore::const_new(64 << 20);

/// A body's bytes, which count against the room until this is dropped.
pub struct Read<'a> {
    pub bytes: Vec<u8>,
    _room: Vec<SemaphorePermit<'a>>,
}

/// `stated` is the limit as people know it, and `most` what that can grow to once it is encoded.
pub async fn read(
    body: Body,
    stated: usize,
    most: usize,
) -> Result<Read<'static>, (StatusCode, Error)> {
    read_within(body, &ROOM, (stated, most), NEXT_BYTES_WITHIN).await
}

async fn read_within(
    mut body: Body,
    room: &Semaphore,
    (stated, most): (usize, usize),
    patience: Duration,
) -> Result<Read<'_>, (StatusCode, Error)> {
    let (mut bytes, mut held, end) = (Vec::new(), Vec::new(), Instant::now() + WHOLE_WITHIN);
    loop {
        let next = std::future::poll_fn(|context| Pin::new(&mut body).poll_frame(context));
        let frame = match timeout_at(end.min(Instant::now() + patience), next).await {
            Ok(None) => return Ok(Read { bytes, _room: held }),
            Ok(Some(Ok(frame))) => frame,
            Ok(Some(Err(_))) | Err(_) => {
                let error = Error::invalid("The upload stalled or broke off.", "Send it again.");
                return Err((StatusCode::REQUEST_TIMEOUT, error));
            }
        };
        let Some(data) = frame.data_ref() else { continue };
        if bytes.len() + data.len() > most {
            let message = format!("That is larger than the limit of {} MiB.", stated >> 20);
            return Err((StatusCode::PAYLOAD_TOO_LARGE, Error::invalid(message, "Send less.")));
        }
        if bytes.len() + data.len() > SMALL_BYTES {
            held.push(room.try_acquire_many(data.len() as u32).map_err(|_| {
                let message = "Too many large uploads are under way.";
                let error = Error::new(ErrorKind::Busy, message, "Try again in a minute.");
                (StatusCode::SERVICE_UNAVAILABLE, error)
            })?);
        }
        bytes.extend_from_slice(data);
    }
}

#[cfg(test)]
mod tests {
    use std::task::{Context, Poll};

    use axum::body::Bytes;
    use hyper::body::Frame;

    use super::*;

    /// Sends its bytes, and then neither more nor an end.
    struct Stalling(Option<Bytes>);

    impl HttpBody for Stalling {
        type Data = Bytes;
        type Error = std::convert::Infallible;

        fn poll_frame(
            mut self: Pin<&mut Self>,
            _: &mut Context<'_>,
        ) -> Poll<Option<Result<Frame<Bytes>, Self::Error>>> {
            self.0.take().map_or(Poll::Pending, |bytes| Poll::Ready(Some(Ok(Frame::data(bytes)))))
        }
    }

    #[test]
    fn large_bodies_share_one_room_and_a_stalled_one_gives_its_part_back() {
        const MIB: usize = 1 << 20;
        let room = Semaphore::new(MIB);
        let take = |body| read_within(body, &room, (MIB, MIB), Duration::from_millis(20));
        let of = |length: usize| Body::from(vec![0; length]);
        let refusal = |read: Result<Read, (StatusCode, Error)>| read.err().map(|it| it.0.as_u16());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(async {
            let stalled = Body::new(Stalling(Some(vec![0; MIB].into())));
            assert_eq!(refusal(take(stalled).await), Some(408));
            assert_eq!(refusal(take(of(MIB + 1)).await), Some(413));
            let first = take(of(MIB)).await.unwrap();
            assert_eq!(refusal(take(of(MIB)).await), Some(503));
            assert_eq!(refusal(take(of(SMALL_BYTES)).await), None);
            drop(first);
            assert_eq!(refusal(take(of(MIB)).await), None);
        });
    }
}
