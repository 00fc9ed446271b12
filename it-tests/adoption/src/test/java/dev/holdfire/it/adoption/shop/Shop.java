package dev.holdfire.it.adoption.shop;

import org.springframework.retry.support.RetryTemplate;

/** An application that has never heard of Holdfire, and tries each failing call five times. */
public final class Shop {
  private static final int TRIES = 5;

  private Shop() {}

  public static void main(String[] arguments) {
    HelpDesk desk = new HelpDesk();
    Mailer mailer = new Mailer();
    RetryTemplate retry = RetryTemplate.builder().maxAttempts(TRIES).noBackoff().build();
    errorOf(() -> retry.execute(context -> desk.createTicket("printer")));
    errorOf(() -> retry.execute(context -> desk.findTicket("7")));
    String last = "";
    for (int i = 0; i < TRIES; i++) {
      last = errorOf(() -> mailer.sendMail("ann"));
    }
    System.out.print(
        "tickets="
            + desk.tickets
            + " lookUps="
            + desk.lookUps
            + " mails="
            + mailer.mails
            + " "
            + last);
  }

  private static String errorOf(Runnable call) {
    try {
      call.run();
      return "none";
    } catch (RuntimeException error) {
      return error.getClass().getSimpleName();
    }
  }
}
