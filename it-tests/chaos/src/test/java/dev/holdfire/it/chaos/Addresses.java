package dev.holdfire.it.chaos;

import java.nio.file.Path;
import java.util.List;

/**
 * Where a worker finds the far side.
 *
 * @param closedPort refuses every connection
 * @param peers a folder in which a file named after each worker's process holds its port
 */
record Addresses(
    int httpPort, int mailPort, int closedPort, String database, Path exports, Path peers) {
  static Addresses parse(List<String> words) {
    return new Addresses(
        Integer.parseInt(words.get(0)),
        Integer.parseInt(words.get(1)),
        Integer.parseInt(words.get(2)),
        words.get(3),
        Path.of(words.get(4)),
        Path.of(words.get(5)));
  }

  List<String> words() {
    return List.of(
        "" + httpPort,
        "" + mailPort,
        "" + closedPort,
        database,
        exports.toString(),
        peers.toString());
  }
}
