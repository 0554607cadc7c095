package basalt.storage.memtable;

import basalt.api.Bytes;
import basalt.storage.cell.CellCursor;

/** Walks a memtable as it was at one sequence number. It may stop at a row that was empty then. */
final class MemtableCursor extends CellCursor {
  private static final SkipLists.Probe END = (chunk, nodeOffset) -> true;

  private final Arena arena;
  private final SkipLists lists;
  private final int rows;
  private final long readPoint;
  private int rowNode;
  private int columnNode;
  private int versionNode;

  MemtableCursor(Arena arena, SkipLists lists, int rows, long readPoint) {
    this.arena = arena;
    this.lists = lists;
    this.rows = rows;
    this.readPoint = readPoint;
  }

  @Override
  public boolean seekRow(Bytes key) {
    return enterRow(lists.firstFrom(rows, KeyNode.of(key)));
  }

  @Override
  public boolean seekRowBefore(Bytes key) {
    int node = lists.lastBefore(rows, key.isEmpty() ? END : KeyNode.of(key));
    return node != rows && enterRow(node);
  }

  @Override
  public boolean nextRow() {
    return enterRow(lists.next(rowNode));
  }

  boolean enterRow(int node) {
    if (node == 0) {
      return false;
    }
    rowNode = node;
    byte[] chunk = arena.chunk(node);
    int offset = Arena.offset(node);
    setRow(chunk, offset + KeyNode.KEY, KeyNode.keyLength(chunk, offset));
    return true;
  }

  @Override
  public boolean firstColumn() {
    return enterColumn(lists.next(KeyNode.childrenOf(rowNode)));
  }

  @Override
  public boolean nextColumn() {
    return enterColumn(lists.next(columnNode));
  }

  @Override
  public boolean seekColumn(Bytes target) {
    return enterColumn(lists.firstFrom(KeyNode.childrenOf(rowNode), KeyNode.of(target)));
  }

  private boolean enterColumn(int first) {
    for (int node = first; node != 0; node = lists.next(node)) {
      if (enterVersion(lists.next(KeyNode.childrenOf(node)))) {
        columnNode = node;
        byte[] chunk = arena.chunk(node);
        int offset = Arena.offset(node);
        setQualifier(chunk, offset + KeyNode.KEY, Math.max(0, KeyNode.keyLength(chunk, offset)));
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean nextVersion() {
    return enterVersion(lists.next(versionNode));
  }

  @Override
  public boolean seekVersion(long target) {
    return enterVersion(lists.firstFrom(KeyNode.childrenOf(columnNode), VersionNode.of(target)));
  }

  private boolean enterVersion(int first) {
    for (int node = first; node != 0; node = lists.next(node)) {
      VersionNode.read(arena.chunk(node), Arena.offset(node), this);
      if (sequence <= readPoint) {
        versionNode = node;
        return true;
      }
    }
    return false;
  }
}
