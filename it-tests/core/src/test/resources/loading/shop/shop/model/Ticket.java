package shop.model;

public record Ticket(int number) {}
