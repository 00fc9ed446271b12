package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.client.HarmlessAdvice;
import java.util.regex.Pattern;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * LangChain4j's own retry, which is around most inference. Providers also use it for what stays on
 * their side, such as a batch, and so the class that calls it has to tell.
 */
final class ProviderRetryAdvice {
  private static final String LIBRARYS_OWN = "dev.langchain4j.internal.";
  private static final Pattern MODEL = Pattern.compile("\\.model\\.|Model(\\$|$)");
  private static final Pattern STORES_SOMETHING =
      Pattern.compile("(Batch|File|Cache|Store|FineTun|Models\\b)[^.]*$");

  private ProviderRetryAdvice() {}

  @Advice.OnMethodEnter(inline = false)
  static @Nullable Object enter(@Advice.Argument(0) Object action) {
    return SendFrames.isInsideWrite() && isInference(ownerOf(action))
        ? HarmlessAdvice.enter()
        : null;
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(
      @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
    HarmlessAdvice.exit(entered, error);
  }

  private static boolean isInference(String className) {
    return MODEL.matcher(className).find() && !STORES_SOMETHING.matcher(className).find();
  }

  /** A blocking action comes in a wrapper of the library's, and then its owner is on the stack. */
  private static String ownerOf(Object action) {
    String name = action.getClass().getName();
    return !name.startsWith(LIBRARYS_OWN)
        ? name
        : StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .map(StackWalker.StackFrame::getClassName)
                        .dropWhile(caller -> !caller.startsWith(LIBRARYS_OWN))
                        .dropWhile(caller -> caller.startsWith(LIBRARYS_OWN))
                        .findFirst()
                        .orElse(name));
  }
}
