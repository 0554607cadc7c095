package basalt.gateway;

import basalt.gateway.http.GatewayReply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/**
 * Sends a reply from a worker. A short body leaves whole, so a failure can still take its place. A
 * long one leaves in chunks, each after the one before has.
 */
final class ChannelReply implements GatewayReply {
  private static final int CHUNK_BYTES = 128 << 10;

  private final Channel channel;
  private final Duration patience;
  private final HttpHeaders headers = new DefaultHttpHeaders();
  private final boolean keepsAlive;
  private boolean hasStarted;

  ChannelReply(Channel channel, Duration patience, boolean keepsAlive) {
    this.channel = channel;
    this.patience = patience;
    this.keepsAlive = keepsAlive;
  }

  /** Returns the head of a reply, which no browser may run, frame, keep or show to another site. */
  static HttpResponse head(int status, boolean keepsAlive) {
    HttpResponse response =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
    response
        .headers()
        .set("Cache-Control", "no-store")
        .set("X-Content-Type-Options", "nosniff")
        .set("Cross-Origin-Resource-Policy", "same-origin")
        .set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
        .set("Connection", keepsAlive ? "keep-alive" : "close");
    return response;
  }

  /** Whether any of it has left. */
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
    private ByteBuf chunk = Unpooled.buffer();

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
          flushChunk(false);
          chunk = Unpooled.buffer(CHUNK_BYTES);
        }
        chunk.writeBytes(bytes, offset + done, Math.min(CHUNK_BYTES, length - done));
      }
    }

    void finish() throws IOException {
      flushChunk(true);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If the head fails, so does the chunk.
    private void flushChunk(boolean isLast) throws IOException {
      if (!hasStarted) {
        hasStarted = true;
        HttpResponse head = head(status, keepsAlive);
        head.headers().setAll(headers);
        if (isLast) {
          HttpUtil.setContentLength(head, chunk.readableBytes());
        } else {
          HttpUtil.setTransferEncodingChunked(head, true);
        }
        channel.write(head);
      }
      ChannelFuture sent =
          channel.writeAndFlush(
              isLast ? new DefaultLastHttpContent(chunk) : new DefaultHttpContent(chunk));
      if (!sent.awaitUninterruptibly(patience.toMillis()) || !sent.isSuccess()) {
        throw new IOException("The client does not take its reply.", sent.cause());
      }
    }
  }
}
