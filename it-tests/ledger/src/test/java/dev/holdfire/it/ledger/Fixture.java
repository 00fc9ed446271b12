package dev.holdfire.it.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A small ledger of {@link ShopApp}, with a record of each kind. */
final class Fixture {
  static final String DONE = "00000000-0000-7000-8000-000000000001";
  static final String LOST = "00000000-0000-7000-8000-000000000002";
  static final String BATCH = "00000000-0000-7000-8000-000000000003";
  static final String NOTE = "00000000-0000-7000-8000-000000000004";
  static final String RESOLVED = "00000000-0000-7000-8000-000000000009";
  static final String CRASHED = "00000000-0000-7000-8000-000000000010";

  private Fixture() {}

  /** The inserts alone, which name the columns that the first release knows. */
  static String callsOfFormatOne() {
    String script = formatOne();
    return script.substring(
        script.indexOf("INSERT INTO holdfire_calls"),
        script.indexOf("INSERT INTO holdfire_owners"));
  }

  static String formatOne() {
    try (InputStream script = Fixture.class.getResourceAsStream("/format-1.sql")) {
      return new String(script.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
