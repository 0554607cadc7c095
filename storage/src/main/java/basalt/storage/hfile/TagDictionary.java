package basalt.storage.hfile;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Expands the compressed tags of one block. A tag is either {@code byte -1 | varint size | bytes},
 * which enters it here, or the short number of an entry. Once there are 127 entries, a new tag
 * takes the number of the one least recently used.
 */
final class TagDictionary {
  private static final int ENTRIES = 127;

  /** The least recently used comes first. */
  private final Map<Integer, ByteBuffer> tags = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * Returns a cell's tags in their plain form, of which it takes the size.
   *
   * @param literal reads a size and that many bytes from the same input
   */
  ByteBuffer expand(ByteBuffer in, int plainBytes, Supplier<ByteBuffer> literal) {
    ByteBuffer plain = ByteBuffer.allocate(Objects.checkIndex(plainBytes, 1 << Character.SIZE));
    while (plain.hasRemaining()) {
      int first = in.get();
      ByteBuffer tag;
      if (first == -1) {
        tag = literal.get();
        tags.put(tags.size() < ENTRIES ? tags.size() : tags.keySet().iterator().next(), tag);
      } else {
        tag = tags.get(first << Byte.SIZE | Byte.toUnsignedInt(in.get()));
        if (tag == null) {
          throw new IllegalArgumentException("The dictionary has no such tag.");
        }
      }
      plain.putShort((short) tag.remaining()).put(tag.duplicate());
    }
    return plain.flip();
  }
}
