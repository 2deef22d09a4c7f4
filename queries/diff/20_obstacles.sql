-- title: What limits the comparison
SELECT reason FROM obstacles WHERE benchmark = :benchmark;
