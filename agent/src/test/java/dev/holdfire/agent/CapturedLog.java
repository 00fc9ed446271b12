package dev.holdfire.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Takes the place of standard error during a test. */
public final class CapturedLog implements BeforeEachCallback, AfterEachCallback {
  private final ByteArrayOutputStream captured = new ByteArrayOutputStream();
  private final PrintStream real = System.err;

  @Override
  public void beforeEach(ExtensionContext context) {
    System.setErr(new PrintStream(captured, true, UTF_8));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    System.setErr(real);
  }

  public String text() {
    return captured.toString(UTF_8);
  }
}
