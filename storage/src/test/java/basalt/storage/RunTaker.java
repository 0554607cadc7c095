package basalt.storage;

import basalt.api.CellView;
import basalt.api.FlatSink;
import basalt.api.PutRun;
import basalt.storage.cell.CellList;

/** Takes a varying part of each run of puts, as a reply does whose buffers fill up. */
record RunTaker(CellList list) implements FlatSink {
  @Override
  public int addPuts(PutRun run) {
    int most = list.size() % 5;
    int count = 0;
    for (; count < most && run.position < run.end; count++) {
      int nameLength = run.array[run.position + 1];
      int value = run.position + PutRun.FRAMING_BYTES + nameLength;
      if (run.array[run.position] != run.marker || nameLength < 0 || run.array[value - 1] < 0) {
        break;
      }
      addPut(run.array, run.position + 2, nameLength, run.timestamp, value, run.array[value - 1]);
      run.position = value + run.array[value - 1];
    }
    return count;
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
