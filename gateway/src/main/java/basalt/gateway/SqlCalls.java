package basalt.gateway;

import basalt.api.ErrorCode;
import basalt.sql.protocol.ConnectionHandler;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries the calls of one JDBC connection to a worker, and stays free to hear a cancellation. */
final class SqlCalls extends SimpleChannelInboundHandler<SqlFrames.Frame> {
  private static final Logger LOG = LoggerFactory.getLogger(SqlCalls.class);

  private final ConnectionHandler conversation;
  private final BooleanSupplier isLoginValid;
  private final PortContext port;

  /** A call is running, or its reply has not left. Only the network thread uses it. */
  private boolean isBusy;

  SqlCalls(Exchange.Sequel.Jdbc jdbc, PortContext port) {
    this.conversation = new ConnectionHandler(jdbc.engine(), port.sqlConnections());
    this.isLoginValid = jdbc.isLoginValid();
    this.port = port;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, SqlFrames.Frame frame) {
    if (frame instanceof SqlFrames.Refused refused) {
      becomeBusy();
      send(conversation.refusal(refused.cause()), context);
    } else if (frame instanceof SqlFrames.Whole whole) {
      boolean isHandedOver = false;
      try {
        if (conversation.receive(whole.request())) {
          becomeBusy();
          port.workers().execute(() -> answer(whole, context));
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
        reply = isLoginValid.getAsBoolean() ? answerWhenThereIsRoom(frame.request()) : logOut();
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

  private Packer answerWhenThereIsRoom(byte[] request) {
    return !ConnectionHandler.mayReturnRows(request) || port.unsentSql().awaitRoom()
        ? conversation.answer(request)
        : conversation.refusal(
            ErrorCode.OVERLOADED.exception(
                "Other clients are slow to read their results, which hold the memory. Try again."));
  }

  private Packer logOut() {
    conversation.close();
    return conversation.refusal(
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
    int frameBytes = frame.capacity();
    port.unsentSql().add(frameBytes);
    ChannelFuture sending =
        context.writeAndFlush(frame).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    sending.addListener(
        sent -> {
          port.unsentSql().release(frameBytes);
          isBusy = false;
        });
    if (!sending.isDone()) {
      Future<?> timeout = SqlFrames.closeAfter(port.limits().patience(), context);
      sending.addListener(sent -> timeout.cancel(false));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    conversation.cancel();
    port.workers().execute(conversation::close);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Closing the SQL connection of {}", context.channel().remoteAddress(), cause);
    context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
