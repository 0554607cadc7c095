package basalt.gateway;

import basalt.gateway.http.GatewayReply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sends a reply from a worker, which does not wait for its end to leave. A short body leaves whole,
 * so a failure can still take its place. A long one leaves in chunks, each after the one before
 * has.
 */
final class ChannelReply implements GatewayReply {
  private static final int CHUNK_BYTES = 128 << 10;

  /** No browser may run, frame or keep a reply, or show it to another site. */
  private static final HttpHeaders SAFE_HEADERS =
      new DefaultHttpHeaders()
          .set(AsciiString.of("Cache-Control"), AsciiString.of("no-store"))
          .set(AsciiString.of("X-Content-Type-Options"), AsciiString.of("nosniff"))
          .set(AsciiString.of("Cross-Origin-Resource-Policy"), AsciiString.of("same-origin"))
          .set(
              AsciiString.of("Content-Security-Policy"),
              AsciiString.of("default-src 'none'; frame-ancestors 'none'"));

  private final Channel channel;
  private final Duration patience;
  private final HttpHeaders headers;
  private boolean hasStarted;
  private @Nullable LastHttpContent end;

  ChannelReply(Channel channel, Duration patience, boolean keepsAlive) {
    this.channel = channel;
    this.patience = patience;
    headers = head(keepsAlive);
  }

  /** Returns the headers that every reply starts with. */
  static HttpHeaders head(boolean keepsAlive) {
    return SAFE_HEADERS
        .copy()
        .set(
            HttpHeaderNames.CONNECTION,
            keepsAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
  }

  /** Returns the whole reply, or its last chunk, for the network thread to send. */
  @Nullable LastHttpContent end() {
    return end;
  }

  static FullHttpResponse whole(int status, HttpHeaders headers, ByteBuf body) {
    headers.setInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
    return new DefaultFullHttpResponse(
        HttpVersion.HTTP_1_1,
        HttpResponseStatus.valueOf(status),
        body,
        headers,
        EmptyHttpHeaders.INSTANCE);
  }

  /** Whether any of it has left, or is ready to. */
  boolean hasStarted() {
    return hasStarted;
  }

  @Override
  public GatewayReply header(String name, String value) {
    headers.set(name, value);
    return this;
  }

  @Override
  public void send(int status) throws IOException {
    new Chunks(status).finish();
  }

  @Override
  public void send(int status, String contentType, Body body) throws IOException {
    header("Content-Type", contentType);
    Chunks chunks = new Chunks(status);
    body.writeTo(chunks);
    chunks.finish();
  }

  private final class Chunks extends OutputStream {
    private final int status;
    private ByteBuf chunk = Unpooled.buffer(0);

    Chunks(int status) {
      this.status = status;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; done += CHUNK_BYTES) {
        if (chunk.readableBytes() >= CHUNK_BYTES) {
          flushChunk();
          chunk = Unpooled.buffer(CHUNK_BYTES);
        }
        chunk.writeBytes(bytes, offset + done, Math.min(CHUNK_BYTES, length - done));
      }
    }

    void finish() throws IOException {
      if (hasStarted) {
        end = new DefaultLastHttpContent(chunk);
      } else {
        hasStarted = true;
        end = whole(status, headers, chunk);
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If the head fails, so does the chunk.
    private void flushChunk() throws IOException {
      if (!hasStarted) {
        hasStarted = true;
        HttpResponse head =
            new DefaultHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), headers);
        HttpUtil.setTransferEncodingChunked(head, true);
        channel.write(head);
      }
      ChannelFuture sent = channel.writeAndFlush(new DefaultHttpContent(chunk));
      if (!sent.awaitUninterruptibly(patience.toMillis()) || !sent.isSuccess()) {
        throw new IOException("The client does not take its reply.", sent.cause());
      }
    }
  }
}
