package dev.holdfire.agent.cli.scan;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * One scanned class. Its bytes are read anew each time, so that a large application fits in memory.
 *
 * @param origin the jar or folder that has it
 */
record ClassFile(String origin, Source source) {
  interface Source {
    InputStream open() throws IOException;
  }

  byte[] bytes() {
    try (InputStream in = source.open()) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
