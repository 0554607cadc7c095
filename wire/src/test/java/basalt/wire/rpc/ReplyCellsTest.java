package basalt.wire.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.Mutation;
import basalt.api.PutRun;
import basalt.wire.CellBlockReader;
import basalt.wire.CellBlockWriter;
import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The model is {@link CellBlockWriter}, whose every write the JVM checks. */
class ReplyCellsTest {
  private static final int GUARD_BYTES = 64;
  private static final byte GUARD = 0x5A;

  private int putsTakenFromRuns;
  private final Random random = new Random(1);
  private final List<ByteBuf> allocated = new ArrayList<>();

  /** Puts each buffer between bytes that must stay as they are. */
  private final ByteBufAllocator guarded =
      new AbstractByteBufAllocator(true) {
        @Override
        protected ByteBuf newHeapBuffer(int capacity, int maxCapacity) {
          throw new AssertionError("Replies are built off the heap.");
        }

        @Override
        protected ByteBuf newDirectBuffer(int capacity, int maxCapacity) {
          byte[] filling = new byte[capacity + 2 * GUARD_BYTES];
          Arrays.fill(filling, GUARD);
          ByteBuf whole = Unpooled.directBuffer(filling.length).writeBytes(filling);
          allocated.add(whole);
          return whole.retainedSlice(GUARD_BYTES, capacity).clear();
        }

        @Override
        public boolean isDirectBufferPooled() {
          return false;
        }
      };

  @AfterEach
  void noBufferIsOverrunOrLeaked() {
    byte[] guard = new byte[GUARD_BYTES];
    Arrays.fill(guard, GUARD);
    for (ByteBuf whole : allocated) {
      assertThat(ByteBufUtil.getBytes(whole, 0, GUARD_BYTES)).isEqualTo(guard);
      assertThat(ByteBufUtil.getBytes(whole, whole.capacity() - GUARD_BYTES, GUARD_BYTES))
          .isEqualTo(guard);
      assertThat(whole.release()).isTrue();
    }
    allocated.clear();
  }

  @Test
  void aFrameHoldsTheRowsThatWereNotTakenBack() {
    for (int round = 0; round < 1500; round++) {
      ReplyCells cells = new ReplyCells(guarded, mayWait -> true, false, true);
      CellBlockWriter model = new CellBlockWriter();
      for (int rows = random.nextInt(8); rows > 0; rows--) {
        List<Cell> row = random.nextInt(3) == 0 ? addRun(cells) : addAnyRow(cells);
        if (random.nextInt(4) == 0) {
          cells.truncate(model.size());
        } else {
          row.forEach(model::add);
        }
        assertThat(cells.size()).isEqualTo(model.size());
      }
      FieldWriter message = new FieldWriter(0);
      for (int fields = random.nextInt(800); fields > 0; fields--) {
        message.flag(1, true);
      }
      List<ByteBuf> block = List.of(Unpooled.wrappedBuffer(model.array(), 0, model.size()));
      assertThat(frameOf(Reply.of(round, message, cells.takeBuffers()), round % 2 == 0))
          .isEqualTo(frameOf(Reply.of(round, message, block), true));
      noBufferIsOverrunOrLeaked();
    }
    assertThat(putsTakenFromRuns).isGreaterThan(10_000);
  }

  @Test
  void drainedCellsAreThoseAdded() {
    ReplyCells cells = new ReplyCells(guarded, mayWait -> true, false, true);
    List<Cell> added = new ArrayList<>();
    while (cells.size() < 1 << 20) {
      added.addAll(addAnyRow(cells));
    }
    List<Cell> drained = new ArrayList<>();
    cells.drain(drained::add);
    assertThat(drained).isEqualTo(added);
    assertThat(cells.size()).isZero();
  }

  @Test
  void aSliceOutsideItsArrayIsRefusedAndAddsNothing() {
    ReplyCells cells = new ReplyCells(guarded, mayWait -> true, false, true);
    CellView key = new CellView();
    key.setRow(new byte[3], 0, 3);
    byte[] array = new byte[200];
    int[][] slices = {{-1, 4}, {197, 4}, {0, -1}, {100, 101}, {Integer.MAX_VALUE, 2}, {0, 5000}};
    for (int[] slice : slices) {
      cells.startPuts(key);
      assertThatThrownBy(() -> cells.addPut(array, slice[0], slice[1], 0, 0, 1))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> cells.addPut(array, 0, 1, 0, slice[0], slice[1]))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertThatThrownBy(() -> cells.truncate(1)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThat(cells.takeBuffers()).isEmpty();
  }

  private byte[] frameOf(Reply reply, boolean isCopied) {
    ByteBuf frame = Unpooled.buffer();
    int size = reply.sizeBytes();
    if (isCopied) {
      reply.moveTo(frame);
    } else {
      for (ByteBuf buffer : reply.toBuffers(guarded)) {
        frame.writeBytes(buffer);
        buffer.release();
      }
    }
    assertThat(frame.readableBytes()).isEqualTo(size);
    return ByteBufUtil.getBytes(frame);
  }

  private List<Cell> addAnyRow(ReplyCells cells) {
    byte[] array = new byte[random.nextInt(10) == 0 ? 6000 : random.nextBoolean() ? 60 : 300];
    random.nextBytes(array);
    CellView view = new CellView();
    int rowOffset = random.nextInt(array.length);
    view.setRow(array, rowOffset, 1 + random.nextInt(array.length - rowOffset));
    view.family = Bytes.of("f".repeat(1 + random.nextInt(6)));
    boolean isFlat = random.nextBoolean();
    if (isFlat) {
      cells.startPuts(view);
    }
    List<Cell> added = new ArrayList<>();
    for (int count = random.nextInt(30); count > 0; count--) {
      int name = random.nextInt(array.length);
      int nameLength = random.nextInt(Math.min(40, array.length - name) + 1);
      int value = random.nextInt(array.length);
      int valueLength = random.nextInt(array.length - value + 1);
      Cell cell =
          new Cell(
              view.copyRow(),
              view.family,
              Bytes.copyOf(array, name, nameLength),
              random.nextLong(Long.MAX_VALUE),
              isFlat ? CellType.PUT : CellType.DELETE_COLUMN,
              Bytes.copyOf(array, value, valueLength));
      if (isFlat) {
        cells.addPut(array, name, nameLength, cell.timestamp(), value, valueLength);
      } else {
        CellView whole = new CellView();
        whole.pointAt(cell);
        cells.add(whole);
      }
      added.add(cell);
    }
    return added;
  }

  /** A cell in a run's array, and whether a reply may take it from there. */
  private record Packed(Cell cell, int start, boolean isInRun) {}

  /**
   * Adds a row as a store file does: what the reply takes of the run, then a put alone, in turn.
   */
  private List<Cell> addRun(ReplyCells cells) {
    PutRun run = new PutRun();
    run.fromTime = 10;
    run.toTime = Long.MAX_VALUE - 10;
    List<Packed> puts = pack(run);
    CellView key = new CellView();
    key.pointAt(puts.get(0).cell());
    cells.startPuts(key);
    for (int i = 0; i < puts.size(); ) {
      run.position = puts.get(i).start();
      run.timestamp = i == 0 ? 0 : puts.get(i - 1).cell().timestamp();
      List<Packed> taken = puts.subList(i, i + cells.addPuts(run));
      putsTakenFromRuns += taken.size();
      i += taken.size();
      assertThat(run.position).isEqualTo(i == puts.size() ? run.end : puts.get(i).start());
      if (!taken.isEmpty()) {
        assertThat(taken).allMatch(Packed::isInRun);
        assertThat(run.timestamp).isEqualTo(puts.get(i - 1).cell().timestamp());
        assertThat(run.takenBytes)
            .isEqualTo(taken.stream().mapToInt(put -> fieldsOf(put.cell()).length).sum());
      }
      if (i < puts.size()) {
        Cell cell = puts.get(i++).cell();
        int name = cell.qualifier().length();
        cells.addPut(fieldsOf(cell), 0, name, cell.timestamp(), name, cell.value().length());
      }
    }
    return puts.stream().map(Packed::cell).toList();
  }

  private static byte[] fieldsOf(Cell cell) {
    return cell.qualifier().concat(cell.value()).array();
  }

  private List<Packed> pack(PutRun run) {
    Bytes row = anyBytes(1 + random.nextInt(70));
    List<Packed> puts = new ArrayList<>();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    long time = 0;
    for (int count = 1 + random.nextInt(60); count > 0; count--) {
      Bytes name = anyBytes(random.nextInt(random.nextInt(20) == 0 ? 256 : 36));
      Bytes value = anyBytes(random.nextInt(136));
      int start = out.size();
      int strangeFlag = random.nextInt(20) == 0 ? 0x80 >> 2 * random.nextInt(2) : 0;
      int sameWrite = random.nextBoolean() ? PutRun.SAME_WRITE : 0;
      out.write(CellType.PUT.code() | strangeFlag | sameWrite | random.nextInt(2) * PutRun.STAMPED);
      writeVarint(name.length(), out);
      out.writeBytes(name.array());
      if (sameWrite == 0) {
        long step = (random.nextInt(30) == 0 ? run.toTime : anyNumber()) - time;
        time += step;
        writeVarint(step << 1 ^ step >> 63, out);
        writeVarint(anyNumber(), out);
      }
      writeVarint(value.length(), out);
      out.writeBytes(value.array());
      puts.add(
          new Packed(
              new Cell(row, Bytes.of("f"), name, time, CellType.PUT, value),
              start,
              strangeFlag == 0 && time >= run.fromTime && time < run.toTime));
    }
    run.end = out.size();
    // What follows the run looks like more of it.
    out.writeBytes(Arrays.copyOf(out.toByteArray(), random.nextInt(400)));
    run.array = out.toByteArray();
    return puts;
  }

  private long anyNumber() {
    return random.nextLong() >>> (1 + random.nextInt(63));
  }

  private static void writeVarint(long value, ByteArrayOutputStream out) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      out.write((int) rest | 0x80);
    }
    out.write((int) rest);
  }

  private Bytes anyBytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return Bytes.wrap(bytes);
  }

  @Test
  void aTtlTravelsOnlyAsATagAndGarbledTagsAreRefused() {
    Cell cell =
        new Cell(Bytes.of("r"), Bytes.of("f"), Bytes.of("q"), 5, CellType.PUT, Bytes.of("v"), 77);
    CellView view = new CellView();
    view.pointAt(cell);
    for (boolean sendsTags : List.of(true, false)) {
      ReplyCells cells = new ReplyCells(guarded, mayWait -> true, false, sendsTags);
      IntStream.range(0, 5000).forEach(i -> cells.add(view));
      List<Cell> drained = new ArrayList<>();
      cells.drain(drained::add);
      assertThat(drained)
          .hasSize(5000)
          .containsOnly(sendsTags ? cell : cell.withTtl(Mutation.FOREVER));
    }

    CellBlockWriter block = new CellBlockWriter();
    block.add(cell);
    for (int round = 0; round < 5000; round++) {
      byte[] garbled = Arrays.copyOf(block.array(), block.size());
      garbled[garbled.length - 1 - random.nextInt(13)] = (byte) (random.nextInt(20) - 4);
      try {
        assertThat(
                new CellBlockReader(garbled, 0, garbled.length, round % 2 == 0).next().withTtl(77))
            .isEqualTo(cell);
      } catch (BasaltException e) {
        assertThat(e).hasMessageMatching(".*(malformed|cell tags).*");
      }
    }
  }
}
