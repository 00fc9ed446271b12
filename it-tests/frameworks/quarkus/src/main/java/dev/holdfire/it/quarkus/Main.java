package dev.holdfire.it.quarkus;

import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.smallrye.mutiny.Multi;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.inject.Inject;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Asks each argument, whose first word is the form of service, and prints how the turn ended. */
@QuarkusMain
public class Main implements QuarkusApplication {
  @Inject Assistant assistant;

  @Override
  @ActivateRequestContext
  public int run(String... questions) {
    for (String question : questions) {
      String ending;
      try {
        ending = ask(question);
      } catch (RuntimeException error) {
        ending = (error instanceof CompletionException ? error.getCause() : error).toString();
      }
      System.out.println(question + ": " + ending.replace('\n', ' '));
    }
    return 0;
  }

  private String ask(String question) {
    return switch (question.substring(0, question.indexOf(' '))) {
      case "retried" -> assistant.askWithRetries(question, question);
      case "multi" -> join(assistant.multi(question, question));
      case "cancelled" -> join(assistant.multi(question, question).select().first());
      case "tokens" -> askForTokens(question);
      default -> assistant.ask(question, question);
    };
  }

  private static String join(Multi<String> chunks) {
    return String.join("", chunks.collect().asList().await().indefinitely());
  }

  private String askForTokens(String question) {
    CompletableFuture<String> answer = new CompletableFuture<>();
    assistant
        .tokens(question, question)
        .onPartialResponse(token -> {})
        .onCompleteResponse(response -> answer.complete(response.aiMessage().text()))
        .onError(answer::completeExceptionally)
        .start();
    return answer.join();
  }
}
