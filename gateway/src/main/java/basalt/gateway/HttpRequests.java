package basalt.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.rows.CallMemory;
import basalt.sql.protocol.SqlCall;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the requests of one connection, on its network thread, and hands them to a worker one at
 * a time. If more arrives while one is being answered, it stops reading.
 */
final class HttpRequests extends SimpleChannelInboundHandler<HttpObject> {
  /** Room for the longest row key, escaped. */
  private static final int MAX_LINE_BYTES = 128 << 10;

  private static final int MAX_HEADER_BYTES = 32 << 10;
  private static final int MAX_PIECE_BYTES = 64 << 10;
  private static final int LINGER_SECONDS = 5;
  private static final Pattern HOST = Pattern.compile("[-\\w.:\\[\\]]+");

  private final PortContext front;
  private final List<byte[]> pieces = new ArrayList<>();
  private final Queue<HttpObject> early = new ArrayDeque<>();
  private CallMemory.Claim claim;
  private @Nullable HttpRequest head;
  private long bodyBytes;
  private boolean isAnswering;
  private boolean hasInputEnded;
  private boolean hasRefused;
  private Future<?> timeout = CompletableFuture.completedFuture(true);

  private HttpRequests(PortContext front) {
    this.front = front;
    claim = front.callMemory().claim();
  }

  static void serve(Channel channel, PortContext front) {
    // A client may close its side once it has sent its request.
    channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    front.tls().ifPresent(tls -> channel.pipeline().addLast(new TlsStart(tls)));
    channel
        .pipeline()
        .addLast(
            new HttpServerCodec(
                new HttpDecoderConfig()
                    .setMaxInitialLineLength(MAX_LINE_BYTES)
                    .setMaxHeaderSize(MAX_HEADER_BYTES)
                    .setMaxChunkSize(MAX_PIECE_BYTES)),
            new HttpRequests(front));
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    startTimeout(context);
  }

  private void startTimeout(ChannelHandlerContext context) {
    timeout.cancel(false);
    timeout =
        context
            .executor()
            .schedule(
                () -> close(context), front.limits().patience().toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
    if (isAnswering) {
      early.add(ReferenceCountUtil.retain(message));
      context.channel().config().setAutoRead(false);
      return;
    }
    if (hasRefused) {
      return;
    }
    try {
      if (message.decoderResult().isFailure()) {
        throw message.decoderResult().cause() instanceof TooLongHttpLineException
            ? new HttpFailure(414, "The path and query are over " + MAX_LINE_BYTES + " bytes.")
            : new HttpFailure(
                400,
                "This port speaks HTTP, with headers of up to " + MAX_HEADER_BYTES + " bytes.");
      }
      if (message instanceof HttpRequest request) {
        if (front.tls().isPresent() && context.pipeline().get(SslHandler.class) == null) {
          refusePlain(context, request);
          return;
        }
        begin(context, request);
      }
      if (message instanceof HttpContent content && content.content().isReadable()) {
        int bytes = content.content().readableBytes();
        bodyBytes += bytes;
        checkSize(bodyBytes);
        claim.add((long) CallMemory.OBJECT_BYTES + bytes);
        pieces.add(ByteBufUtil.getBytes(content.content()));
      }
      if (message instanceof LastHttpContent) {
        dispatch(context);
      }
    } catch (HttpFailure | BasaltException e) {
      refuse(context, HttpFailure.from(e), ChannelReply.head(false));
    }
  }

  private void begin(ChannelHandlerContext context, HttpRequest request) {
    head = request;
    bodyBytes = 0;
    startTimeout(context);
    checkSize(HttpUtil.getContentLength(request, 0L));
    if (HttpUtil.is100ContinueExpected(request)) {
      context
          .writeAndFlush(
              new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE))
          .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }
  }

  private void checkSize(long bytes) {
    if (bytes > front.limits().maxMessageBytes()) {
      throw new HttpFailure(
          413,
          "The body is over the "
              + front.limits().maxMessageBytes()
              + " bytes of gateway.max.message.size.");
    }
  }

  private void dispatch(ChannelHandlerContext context) {
    timeout.cancel(false);
    isAnswering = true;
    Exchange exchange =
        new Exchange(
            front,
            context.channel(),
            requireNonNull(head),
            Unpooled.wrappedBuffer(pieces.toArray(byte[][]::new)),
            claim);
    pieces.clear();
    claim = front.callMemory().claim();
    front
        .workers()
        .execute(
            () -> {
              Exchange.Sequel sequel = new Exchange.Sequel.Cut();
              try {
                sequel = exchange.run();
              } finally {
                exchange.body().release();
                exchange.claim().close();
                goOnLater(context, sequel);
              }
            });
  }

  private void goOnLater(ChannelHandlerContext context, Exchange.Sequel sequel) {
    if (context.channel().isActive()) {
      context.executor().execute(() -> goOn(context, sequel));
    }
  }

  private void goOn(ChannelHandlerContext context, Exchange.Sequel sequel) {
    if (sequel instanceof Exchange.Sequel.Http http) {
      startTimeout(context);
      context
          .writeAndFlush(http.end())
          .addListener(
              sent -> {
                if (sent.isSuccess() && http.staysOpen()) {
                  takeNext(context);
                } else {
                  close(context);
                }
              });
    } else if (sequel instanceof Exchange.Sequel.Jdbc jdbc
        && context.channel().isActive()
        && early.isEmpty()
        && !hasInputEnded) {
      upgrade(context, jdbc);
    } else {
      close(context);
    }
  }

  private void takeNext(ChannelHandlerContext context) {
    isAnswering = false;
    while (!isAnswering && !early.isEmpty()) {
      HttpObject message = early.remove();
      try {
        channelRead0(context, message);
      } finally {
        ReferenceCountUtil.release(message);
      }
    }
    if (hasInputEnded && !isAnswering) {
      close(context);
    } else if (early.isEmpty()) {
      context.channel().config().setAutoRead(true);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      hasInputEnded = true;
      if (!isAnswering) {
        close(context);
      }
    }
  }

  private void upgrade(ChannelHandlerContext context, Exchange.Sequel.Jdbc jdbc) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.SWITCHING_PROTOCOLS);
    response
        .headers()
        .set(HttpHeaderNames.UPGRADE, SqlCall.PROTOCOL)
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE);
    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    context
        .pipeline()
        .addLast(
            new SqlFrames(front.callMemory(), front.limits().patience()), new SqlCalls(jdbc, front))
        .remove(this);
    context.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, false);
    context.pipeline().remove(HttpServerCodec.class);
  }

  /** Only a browser is sent on. A program would go on sending its password in the clear first. */
  private void refusePlain(ChannelHandlerContext context, HttpRequest request) {
    String host = request.headers().get(HttpHeaderNames.HOST, "");
    HttpHeaders headers = ChannelReply.head(false);
    boolean isForConsole =
        request.method().equals(HttpMethod.GET)
            && request.uri().equals("/")
            && HOST.matcher(host).matches();
    if (isForConsole) {
      headers.set(HttpHeaderNames.LOCATION, "https://" + host + "/");
    }
    refuse(
        context,
        new HttpFailure(
            isForConsole ? 307 : 400, "This port takes nothing without TLS. Use https."),
        headers);
  }

  /** What follows is dropped until the client closes. Closing now could lose it the reply. */
  private void refuse(ChannelHandlerContext context, HttpFailure failure, HttpHeaders headers) {
    hasRefused = true;
    pieces.clear();
    claim.close();
    ByteBuf text = Unpooled.copiedBuffer(failure.getMessage() + "\n", UTF_8);
    headers.set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8");
    context
        .writeAndFlush(ChannelReply.whole(failure.status(), headers, text))
        .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    timeout.cancel(false);
    timeout = context.executor().schedule(() -> close(context), LINGER_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    timeout.cancel(false);
    claim.close();
    early.forEach(ReferenceCountUtil::release);
    early.clear();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    close(context);
  }

  private static void close(ChannelHandlerContext context) {
    context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
