package dev.holdfire.it.adoption.shop;

public class Mailer {
  int mails;

  public void sendMail(String to) {
    mails++;
    throw new IllegalStateException("the answer was lost");
  }
}
