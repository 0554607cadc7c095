package basalt.storage;

import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.FlatSink;
import basalt.api.PutRun;
import basalt.storage.cell.CellList;
import basalt.storage.io.Decoder;

/** Takes a varying part of each run of puts, as a reply does whose buffers fill up. */
record RunTaker(CellList list) implements FlatSink {
  @Override
  public int addPuts(PutRun run) {
    int most = list.size() % 5;
    int count = 0;
    run.takenBytes = 0;
    while (count < most && run.position < run.end && addFirst(run)) {
      count++;
    }
    return count;
  }

  private boolean addFirst(PutRun run) {
    Decoder in = new Decoder(run.array, run.position, run.end);
    int flags = in.getByte();
    if ((flags & ~(PutRun.STAMPED | PutRun.SAME_WRITE)) != CellType.PUT.code()) {
      return false;
    }
    int nameLength = in.getSize();
    int name = in.skip(nameLength);
    long time = run.timestamp;
    if ((flags & PutRun.SAME_WRITE) == 0) {
      time += in.getSignedVarint();
      in.getSignedVarint();
    }
    int length = in.getSize();
    if (time < run.fromTime || time >= run.toTime) {
      return false;
    }
    addPut(run.array, name, nameLength, time, in.skip(length), length);
    run.position = in.position();
    run.timestamp = time;
    run.takenBytes += nameLength + length;
    return true;
  }

  @Override
  public void add(CellView cell) {
    list.add(cell);
  }

  @Override
  public void startPuts(CellView key) {
    list.startPuts(key);
  }

  @Override
  public void addPut(byte[] fields, int name, int nameLength, long time, int value, int length) {
    list.addPut(fields, name, nameLength, time, value, length);
  }

  @Override
  public int size() {
    return list.size();
  }

  @Override
  public void truncate(int earlierSize) {
    list.truncate(earlierSize);
  }
}
