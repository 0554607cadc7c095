package basalt.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.sql.protocol.Call;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.concurrent.Executor;

/** Answers the HTTP requests of one connection. */
final class Requests extends SimpleChannelInboundHandler<FullHttpRequest> {
  private final Engines engines;
  private final Executor workers;

  Requests(Engines engines, Executor workers) {
    this.engines = engines;
    this.workers = workers;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    if (request.decoderResult().isFailure()) {
      refuse(context, HttpResponseStatus.BAD_REQUEST, "This port speaks HTTP.");
    } else if (!request.uri().equals(Call.PATH)) {
      refuse(context, HttpResponseStatus.NOT_FOUND, "There is no such page.");
    } else if (!Call.PROTOCOL.equals(request.headers().get(HttpHeaderNames.UPGRADE))) {
      refuse(
          context,
          HttpResponseStatus.UPGRADE_REQUIRED,
          "This is for Basalt's JDBC driver, of the version that basalt sql --driver-jar gives.");
    } else {
      upgrade(context);
    }
  }

  /** A web page cannot ask for this: browsers do not let it set the header. */
  private void upgrade(ChannelHandlerContext context) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.SWITCHING_PROTOCOLS);
    response
        .headers()
        .set(HttpHeaderNames.UPGRADE, Call.PROTOCOL)
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE);
    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    context
        .pipeline()
        .addLast(
            new LengthFieldBasedFrameDecoder(
                Call.MAX_REQUEST_BYTES + Integer.BYTES, 0, Integer.BYTES, 0, Integer.BYTES),
            new SqlCalls(engines, workers))
        .remove(this)
        .remove(HttpObjectAggregator.class);
    context.pipeline().remove(HttpServerCodec.class);
  }

  private static void refuse(
      ChannelHandlerContext context, HttpResponseStatus status, String message) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(message + "\n", UTF_8));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, "text/plain; charset=utf-8")
        .set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
    HttpUtil.setContentLength(response, response.content().readableBytes());
    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
