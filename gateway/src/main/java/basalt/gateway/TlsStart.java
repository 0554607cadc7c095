package basalt.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * Starts TLS if a connection's first byte is that of a handshake. Any other stays plain, only so
 * that {@link HttpRequests} can tell its client to use https.
 */
final class TlsStart extends ByteToMessageDecoder {
  private static final byte HANDSHAKE = 0x16;

  private final SSLContext tls;

  TlsStart(SSLContext tls) {
    this.tls = tls;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (in.getByte(in.readerIndex()) == HANDSHAKE) {
      SSLEngine engine = tls.createSSLEngine();
      engine.setUseClientMode(false);
      engine.setWantClientAuth(true);
      context.pipeline().replace(this, "tls", new SslHandler(engine));
    } else {
      context.pipeline().remove(this);
    }
  }
}
