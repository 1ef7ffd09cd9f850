//! Accepts connections, and keeps slow or idle ones from shutting anybody out.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

/// A connection that sends no whole head of a request for this long is closed.
const TIME_FOR_A_HEAD: Duration = Duration::from_secs(20);
const LARGEST_HEAD: usize = 64 << 10;
const TIME_TO_DRAIN: Duration = Duration::from_secs(5);

/// Each request gets a clone of this. While a handler keeps it, that connection is closed last.
#[derive(Clone, Default)]
pub struct Priority(Arc<()>);

impl Priority {
    /// The list of connections has one, and so has the connection itself.
    fn is_kept(&self) -> bool {
        Arc::strong_count(&self.0) > 2
    }
}

/// When `most` connections are open, a new one takes the place of the oldest.
pub async fn accept(listener: TcpListener, routes: Router, most: usize) {
    let mut open = VecDeque::<(JoinHandle<()>, Priority)>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        open.retain(|(task, _)| !task.is_finished());
        if open.len() >= most {
            let oldest = open.iter().position(|(_, priority)| !priority.is_kept());
            let (task, _) = open.remove(oldest.unwrap_or(0)).expect("that place is in the list");
            task.abort();
            let _ = task.await;
        }
        let priority = Priority::default();
        open.push_back((tokio::spawn(serve(stream, routes.clone(), priority.clone())), priority));
    }
}

async fn serve(stream: TcpStream, routes: Router, priority: Priority) {
    let _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request| {
        request.extensions_mut().insert(priority.clone());
        Box::pin(routes.call(request))
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIME_FOR_A_HEAD).max_buf_size(LARGEST_HEAD);
    if let Ok(parts) = http.serve_connection(TokioIo::new(stream), service).without_shutdown().await
    {
        // A client that is still sending would get a reset, and never read why it was refused.
        let mut stream = parts.io.into_inner();
        let _ = stream.shutdown().await;
        let _ = timeout(TIME_TO_DRAIN, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
    }
}
