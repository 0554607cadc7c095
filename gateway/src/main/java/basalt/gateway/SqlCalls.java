package basalt.gateway;

import basalt.sql.protocol.ConnectionHandler;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries the calls of one JDBC connection to a worker, and stays free to hear a cancellation. */
final class SqlCalls extends SimpleChannelInboundHandler<SqlFrames.Frame> {
  private static final Logger LOG = LoggerFactory.getLogger(SqlCalls.class);

  private final ConnectionHandler conversation;
  private final BooleanSupplier isLoginValid;
  private final Executor workers;

  /** A call is running, or its reply has not left. Only the network thread uses it. */
  private boolean isBusy;

  SqlCalls(Exchange.Sequel.Jdbc jdbc, Executor workers) {
    this.conversation = new ConnectionHandler(jdbc.engine());
    this.isLoginValid = jdbc.isLoginValid();
    this.workers = workers;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, SqlFrames.Frame frame) {
    if (frame instanceof SqlFrames.Refused refused) {
      becomeBusy();
      send(ConnectionHandler.refusal(refused.cause()), context);
    } else if (frame instanceof SqlFrames.Whole whole) {
      boolean isHandedOver = false;
      try {
        if (conversation.receive(whole.request())) {
          becomeBusy();
          workers.execute(() -> answer(whole, context));
          isHandedOver = true;
        }
      } finally {
        if (!isHandedOver) {
          whole.claim().close();
        }
      }
    }
  }

  private void becomeBusy() {
    if (isBusy) {
      throw Unpacker.malformed();
    }
    isBusy = true;
  }

  private void answer(SqlFrames.Whole frame, ChannelHandlerContext context) {
    boolean isAnswered = false;
    try {
      Packer reply;
      try {
        reply = isLoginValid.getAsBoolean() ? conversation.answer(frame.request()) : logOut();
      } finally {
        frame.claim().close();
      }
      context.executor().execute(() -> send(reply, context));
      isAnswered = true;
    } finally {
      if (!isAnswered) {
        context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
      }
    }
  }

  private Packer logOut() {
    conversation.close();
    return ConnectionHandler.refusal(
        SqlError.LOGIN.exception(
            "The password or token of this connection is no longer valid, and any uncommitted rows"
                + " are lost. Connect again."));
  }

  private void send(Packer reply, ChannelHandlerContext context) {
    ByteBuf frame =
        context
            .alloc()
            .ioBuffer(Integer.BYTES + reply.size())
            .writeInt(reply.size())
            .writeBytes(reply.array(), 0, reply.size());
    context
        .writeAndFlush(frame)
        .addListener(ChannelFutureListener.CLOSE_ON_FAILURE)
        .addListener(sent -> isBusy = false);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    conversation.cancel();
    workers.execute(conversation::close);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Closing the SQL connection of {}", context.channel().remoteAddress(), cause);
    context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
