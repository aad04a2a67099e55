//! An HTTP server on loopback that plays a script, one step for each connection.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use contract_core::http::{Builder, Client};
use contract_core::provider::Wire;

pub const KEY: &str = "sk-very-secret-key";

#[derive(Clone)]
pub enum Step {
    /// A status, header lines that end in CRLF, and a body.
    Respond(u16, String, Vec<u8>),
    /// Promises more of the body than it sends.
    Cut(Vec<u8>),
    Drop,
    /// Sends these bytes, and then waits for the client to hang up.
    Stall(Vec<u8>),
    /// Answers this and every later request on the connection with this body.
    KeepAlive(Vec<u8>),
}

pub fn respond(status: u16, body: impl Into<Vec<u8>>) -> Step {
    Step::Respond(status, String::new(), body.into())
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
    thread: thread::JoinHandle<()>,
}

impl Server {
    pub fn start(steps: impl IntoIterator<Item = Step>) -> Self {
        Self::on(TcpListener::bind("127.0.0.1:0").unwrap(), steps)
    }

    pub fn on(listener: TcpListener, steps: impl IntoIterator<Item = Step>) -> Self {
        let (url, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
        let (steps, seen): (Vec<_>, _) = (steps.into_iter().collect(), Arc::clone(&requests));
        let thread = thread::spawn(move || {
            for (step, stream) in steps.into_iter().zip(listener.incoming()) {
                let stream = stream.unwrap();
                seen.lock().unwrap().push(read_request(&stream));
                // A client that has seen enough may hang up at any time.
                play(step, stream).ok();
            }
        });
        Self { url, requests, thread }
    }

    pub fn client(&self, wire: Wire) -> Builder {
        Client::builder(wire).base_url(&self.url).api_key(KEY).backoff(Duration::from_millis(1))
    }

    /// The head and body of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// Returns once every step has been played, and so every stalled client has hung up.
    pub fn join(self) {
        self.thread.join().unwrap();
    }
}

fn read_request(stream: &TcpStream) -> String {
    let (mut reader, mut request) = (BufReader::new(stream), String::new());
    while !request.ends_with("\r\n\r\n") && reader.read_line(&mut request).unwrap() > 0 {}
    let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
    request
}

fn play(step: Step, mut stream: TcpStream) -> std::io::Result<()> {
    let mut send = |status, headers: &str, length: usize, body: &[u8]| {
        write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n")?;
        stream.write_all(body)
    };
    match step {
        Step::Respond(status, headers, body) => send(status, &headers, body.len(), &body),
        Step::Cut(body) => send(200, "", body.len() + 100, &body),
        Step::Drop => Ok(()),
        Step::KeepAlive(body) => loop {
            write!(stream, "HTTP/1.1 200 X\r\ncontent-length: {}\r\n\r\n", body.len())?;
            stream.write_all(&body)?;
            if read_request(&stream).is_empty() {
                return Ok(());
            }
        },
        Step::Stall(body) => {
            send(200, "", body.len() + 100, &body).and_then(|()| stream.read_to_end(&mut Vec::new()).map(drop))
        }
    }
}
