package dev.holdfire.it.telemetry;

import dev.holdfire.Mutating;
import java.util.stream.IntStream;

/** An application that makes a number of writes as soon as it starts, and then ends. */
final class Calls {
  private Calls() {}

  /** Takes the number of writes, and "return", "exit", "fail" (each write) or "hook". */
  public static void main(String[] arguments) {
    int count = Integer.parseInt(arguments[0]);
    String ending = arguments[1];
    Runnable calls =
        () -> {
          long returned =
              IntStream.range(0, count)
                  .filter(number -> returns(number, ending.equals("fail")))
                  .count();
          System.out.print(returned + " returned");
        };
    if (ending.equals("hook")) {
      Runtime.getRuntime().addShutdownHook(new Thread(calls));
      return;
    }
    calls.run();
    if (ending.equals("exit")) {
      System.exit(7);
    }
  }

  private static boolean returns(int number, boolean fail) {
    try {
      write(number, fail);
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }

  @Mutating
  static void write(int number, boolean fail) {
    if (fail) {
      throw new IllegalStateException();
    }
  }
}
