//! The connection under a session.

use std::{
    io::{Read, Write},
    net::{TcpStream, ToSocketAddrs},
    sync::Arc,
};

use anyhow::{Result, anyhow};
use rustls::{ClientConfig, ClientConnection, StreamOwned, pki_types::ServerName};
use rustls_platform_verifier::ConfigVerifierExt;

use crate::{http, source::live::api::TIMEOUT};

pub trait Stream: Read + Write {}
impl<T: Read + Write> Stream for T {}

pub fn connect(host: &str, port: u16) -> std::io::Result<TcpStream> {
    let mut result = Err(std::io::ErrorKind::NotFound.into());
    for address in (host, port).to_socket_addrs()? {
        result = result.or_else(|_| TcpStream::connect_timeout(&address, TIMEOUT));
    }
    let socket = result?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.set_write_timeout(Some(TIMEOUT))?;
    Ok(socket)
}

/// TLS, with a certificate that the system trusts.
pub fn secure(host: &str, socket: &TcpStream) -> Result<Box<dyn Stream>> {
    http::prepare_tls();
    let shake_hands = || -> Result<Box<dyn Stream>> {
        let config = Arc::new(ClientConfig::with_platform_verifier()?);
        let mut connection = ClientConnection::new(config, ServerName::try_from(host.to_owned())?)?;
        let mut socket = socket.try_clone()?;
        connection.complete_io(&mut socket)?;
        Ok(Box::new(StreamOwned::new(connection, socket)))
    };
    shake_hands().map_err(|cause| {
        anyhow!("TLS failed: {cause}; check the host and port in `base_url`, and the server's certificate")
    })
}
