package suspending;

import dev.holdfire.Mutating;
import kotlin.coroutines.Continuation;

public final class Main {
  private static int entries;

  /** A suspend function is entered again each time that it resumes. */
  @Mutating(dedupe = "1h")
  static Object createTicket(String title, Continuation<String> continuation) {
    entries++;
    return "COROUTINE_SUSPENDED";
  }

  public static void main(String[] arguments) {
    Continuation<String> continuation = new Continuation<>() {};
    createTicket("printer", continuation);
    createTicket("printer", continuation);
    createTicket("printer", continuation);
    System.out.println("entered " + entries + " times");
  }
}
