package basalt.storage.file;

/** The index of a run of blocks, and those of the blocks and their large values that are cached. */
record BlockRun(IndexPage index, PageSlots<byte[]> pages, MarkerBlocks markerBlocks) {
  BlockRun(IndexPage index, PageSlots<byte[]> pages) {
    this(index, pages, new MarkerBlocks(index.count()));
  }

  static int slotOfBlock(int block) {
    return 2 * block;
  }

  static int slotOfValue(int block) {
    return 2 * block + 1;
  }

  static boolean isBlock(int slot) {
    return slot % 2 == 0;
  }
}
