//! One POST. It holds up the thread, so it is for a task.

use crate::error::{Error, Result};
use crate::platform::request::{Post, Response};

#[cfg(feature = "assistant")]
pub async fn post(post: &Post<'_>) -> Result<Response> {
    use ureq::tls::{RootCerts, TlsConfig};

    use crate::platform::request::MAX_REPLY_BYTES;

    let agent = ureq::Agent::config_builder()
        .proxy(ureq::Proxy::try_from_env().filter(|_| !post.is_loopback))
        // The system's certificates, among which an institution puts those of its own servers.
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_global(Some(post.timeout))
        .user_agent(concat!("teem/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        // The key and the data go to the address that the user gave, and to no other.
        .max_redirects(0)
        .build()
        .new_agent();
    let failure = |error| match error {
        ureq::Error::Timeout(_) => post.timed_out(),
        ureq::Error::BodyExceedsLimit(_) => post.too_long(),
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
            Error::input("the endpoint is not a valid address")
        }
        other => Error::failed(format!("cannot reach {}: {other}", post.host)),
    };
    let request =
        post.headers.iter().fold(agent.post(post.url), |r, (name, value)| r.header(*name, value));
    let mut response = request.send(post.body).map_err(failure)?;
    let body = match response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec() {
        Ok(bytes) => Some(bytes),
        Err(ureq::Error::Io(_) | ureq::Error::Protocol(_)) => None,
        Err(error) => return Err(failure(error)),
    };
    let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
    Ok(Response::new(response.status().as_u16(), header, body.as_deref()))
}

#[cfg(not(feature = "assistant"))]
pub async fn post(_: &Post<'_>) -> Result<Response> {
    Err(Error::input("this teem was built without the feature `assistant`, so it reaches no model"))
}
