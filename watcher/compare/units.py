"""The names of units of time, as patterns, in the languages that put a space after a figure."""

SECONDS = r"s|se[ckg]s?|se[ckg][ou]nd\w*|сек\w*"
MINUTES = r"m|mins?|minut\w*|мин\w*"
HOURS = r"h|hrs?|hours?|std|stunden?|heures?|horas?|or[ae]|uur|uren|timmar|godz\w*|час\w*"
DAYS = r"d|days?|tag(?:en?)?|j|jours?|d[ií]as?|giorn[oi]|dag(?:en|ar)?|dni|д(?:ень|ня|ней|н)"
LONGER = (
    r"w|wks?|weeks?|wochen?|semaines?|semanas?|settiman[ae]|weken|недел\w*"
    r"|mos?|months?|monat(?:en)?|mois|m[eê]s(?:es|[ei])?|maand(?:en)?|месяц\w*"
    r"|y|yrs?|years?|jahr(?:en)?|ans?|a[ñn]os?|ann[oi]|jaar|года?|лет"
)
