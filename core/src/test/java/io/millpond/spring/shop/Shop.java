package io.millpond.spring.shop;

import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Shop {
    private final Purchases purchases;

    public Shop(Purchases purchases) {
        this.purchases = purchases;
    }

    /** Writes a row, and runs {@code payment} before the transaction ends. */
    @Transactional(isolation = Isolation.SERIALIZABLE)
    public void buy(String item, Runnable payment) {
        purchases.saveAndFlush(new Purchase(item));
        payment.run();
    }

    @Transactional(readOnly = true)
    public List<String> receipts() {
        return purchases.findAll().stream().map(Purchase::describe).toList();
    }
}
