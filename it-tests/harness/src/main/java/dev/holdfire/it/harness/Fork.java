package dev.holdfire.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.UUID;
import org.junit.platform.commons.support.ReflectionSupport;

/** The forked JVM that runs {@link ForkedTest}s, and what their bodies can ask about it. */
public final class Fork {
  static final String PASSED = "passed";
  static final String FAILED = "failed ";

  private static volatile long logStart;

  private Fork() {}

  /** Whether the harness attached the agent. The agent is not asked, so a dead one fails tests. */
  public static boolean guarded() {
    return Boolean.getBoolean("it.guarded");
  }

  /** An argument that no other test uses. */
  public static String unique() {
    return UUID.randomUUID().toString();
  }

  /** What this JVM has written to standard error since the test began. */
  public static String log() {
    awaitLog();
    return read(errorFile(), logStart);
  }

  /** Waits until the agent in this JVM, if there is one, has written all that it has logged. */
  public static void awaitLog() {
    Class<?> link = Class.forName(Object.class.getModule(), "java.lang.HoldfireLink");
    try {
      Object agent = link == null ? null : link.getField("agent").get(null);
      if (agent != null) {
        Class<?> log = agent.getClass().getClassLoader().loadClass("dev.holdfire.agent.log.Log");
        Duration patience = Duration.ofSeconds(Waits.LIMIT_SECONDS);
        if (!(boolean) log.getMethod("flush", Duration.class).invoke(null, patience)) {
          throw new AssertionError("The agent's log is stuck");
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The agent's log cannot be reached", e);
    }
  }

  /** Reads "class method" lines and answers each, so any other standard output fails a test. */
  public static void main(String[] arguments) throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] names = line.split(" ", 2);
      logStart = Files.size(errorFile());
      Thread test = new Thread(() -> System.out.println(answer(names[0], names[1])), names[1]);
      test.start();
      test.join();
    }
    System.exit(0);
  }

  private static String answer(String className, String methodName) {
    try {
      Class<?> type = Class.forName(className);
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      Method method = ReflectionSupport.findMethod(type, methodName).orElseThrow();
      method.setAccessible(true);
      Object instance = constructor.newInstance();
      try (AutoCloseable unused = instance instanceof AutoCloseable open ? open : null) {
        method.invoke(instance);
      }
      return PASSED;
    } catch (Throwable failure) {
      StringWriter trace = new StringWriter();
      (failure instanceof InvocationTargetException ? failure.getCause() : failure)
          .printStackTrace(new PrintWriter(trace));
      return FAILED + Base64.getEncoder().encodeToString(trace.toString().getBytes(UTF_8));
    } finally {
      // Otherwise this test's last lines would count as the next one's.
      awaitLog();
    }
  }

  private static Path errorFile() {
    return Path.of(System.getProperty("it.err"));
  }

  static String read(Path file, long from) {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(from);
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
