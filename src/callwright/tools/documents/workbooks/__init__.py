"""The readers behind `sheets`, one for each way that a workbook is stored."""
