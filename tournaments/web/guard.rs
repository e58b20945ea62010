//! Keeps other web sites from using the server through a visitor's browser.

use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};

const MAX_BODY_MIB: usize = 4;
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Hosts {
    bound: IpAddr,
    names: Vec<String>,
}

impl Hosts {
    /// A site can point its own name at this machine, but it cannot be reached by an address.
    fn allow(&self, authority: &str) -> bool {
        let Ok(authority) = authority.parse::<Authority>() else { return false };
        let host = authority.host();
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || !self.bound.is_loopback(),
            Err(_) => self.names.iter().any(|name| name.eq_ignore_ascii_case(host)),
        }
    }

    fn objection(&self, headers: &HeaderMap) -> Option<&'static str> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let Some(host) = text("host").filter(|host| self.allow(host)) else {
            return Some("this Host is not the server's; ludus serve --allow-host NAME adds one");
        };
        let is_ours = |origin: &str| origin.split_once("://").is_some_and(|(_, at)| at == host);
        let is_foreign = !text("origin").is_none_or(is_ours);
        // A link from elsewhere may open the page, but nothing elsewhere may fetch from it.
        let is_embedded = matches!(text("sec-fetch-site"), Some("cross-site" | "same-site"))
            && text("sec-fetch-dest") != Some("document");
        (is_foreign || is_embedded).then_some("requests from another Origin are refused")
    }
}

pub fn protect(router: Router, bound: IpAddr, mut names: Vec<String>) -> Router {
    names.push("localhost".to_owned());
    router
        .layer(DefaultBodyLimit::max(MAX_BODY_MIB << 20))
        .layer(middleware::from_fn_with_state(Arc::new(Hosts { bound, names }), check))
}

async fn check(State(hosts): State<Arc<Hosts>>, request: Request, next: Next) -> Response {
    let mut response = match hosts.objection(request.headers()) {
        Some(objection) => (StatusCode::FORBIDDEN, objection).into_response(),
        None => next.run(request).await,
    };
    if response.status() == StatusCode::PAYLOAD_TOO_LARGE {
        let message = format!("the request is over the limit of {MAX_BODY_MIB} MiB");
        response = (response.status(), message).into_response();
    }
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
